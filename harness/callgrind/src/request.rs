//! Callgrind's client requests, by which a counted program talks to callgrind.
//!
//! The crates that wrap these requests need libclang and valgrind's headers at build time, so a binary that was built
//! without valgrind could never be counted. The instruction sequences and numbers are a fixed interface, from
//! valgrind's `valgrind.h` and `callgrind.h`.

/// The first number of callgrind's requests: the letters C and T in the two high bytes.
const CALLGRIND_BASE: isize = 0x4354_0000;

/// A request to callgrind. Outside valgrind, a request does nothing.
#[derive(Debug, Clone, Copy)]
pub enum Request {
    /// Writes the counts to the next numbered file, and sets them to zero.
    Dump = CALLGRIND_BASE,
    /// Sets the counts to zero.
    Zero = CALLGRIND_BASE + 1,
    /// Starts to count. Until then the program runs several times as fast.
    StartCounting = CALLGRIND_BASE + 4,
}

impl Request {
    /// Sends the request.
    pub fn send(self) {
        send(&[self as u64, 0, 0, 0, 0, 0]);
    }
}

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
fn send(arguments: &[u64; 6]) {
    // SAFETY: The rotations add up to 128 bits and the exchange is with the same register, so only the flags change.
    // Valgrind recognises the sequence, reads the six words at `rax`, and answers in `rdx`.
    unsafe {
        std::arch::asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") arguments.as_ptr(), inout("rdx") 0_u64 => _, options(nostack),
        );
    }
}

#[cfg(target_arch = "aarch64")]
#[allow(unsafe_code)]
fn send(arguments: &[u64; 6]) {
    // SAFETY: The rotations add up to 128 bits and a register is ORed with itself, so nothing changes. Valgrind
    // recognises the sequence, reads the six words at `x4`, and answers in `x3`.
    unsafe {
        std::arch::asm!(
            "ror x12, x12, #3", "ror x12, x12, #13", "ror x12, x12, #51", "ror x12, x12, #61", "orr x10, x10, x10",
            in("x4") arguments.as_ptr(), inout("x3") 0_u64 => _, options(nostack),
        );
    }
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
fn send(_: &[u64; 6]) {}

/// Returns the processor's features by which libraries choose their code at run time. Valgrind hides those that it
/// cannot emulate, so call this in the counted program.
pub fn processor_features() -> Vec<&'static str> {
    #[allow(unused_macros, reason = "other processors have no list")]
    macro_rules! detected {
        ($detect:ident: $($name:tt),*) => {
            [$(std::arch::$detect!($name).then_some($name)),*].into_iter().flatten().collect()
        };
    }
    #[cfg(target_arch = "x86_64")]
    return detected!(is_x86_feature_detected: "sse4.2", "popcnt", "aes", "avx", "avx2", "fma", "bmi2", "avx512f");
    #[cfg(target_arch = "aarch64")]
    return detected!(is_aarch64_feature_detected: "neon", "aes", "crc", "lse", "sve");
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    Vec::new()
}
