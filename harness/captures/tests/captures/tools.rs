//! Unreal's CSV profiler, and the files of other tools that hold no frames.

use super::{frames_and_warnings, import, jittered, runs_ms};

const UNREAL_HEADER: &str = "EVENTS,Ticks/Total,FrameTime,MaxFrameTime";
const UNREAL_METADATA: &str = r#"[HasHeaderRowAtEnd],1,[platform],Windows,[os],Windows 11 ,[cpu],AuthenticAMD|Ryzen 9,[commandline]," "D:\My Game\Game.uproject"""#;
const AFTERBURNER: &str = "00, 02-03-2025 10:00:00, Hardware monitoring log v1.6
01, 02-03-2025 10:00:00, Radeon
02, 02-03-2025 10:00:00, Power   ,Framerate   ,Frametime
03, 02-03-2025 10:00:00, 0       ,W           ,0.000     ,300.000
80, 02-03-2025 10:00:00, 140.000 ,110.000     ,21.000
80, 02-03-2025 10:00:01, 141.000 ,116.000     ,19.000
";

#[test]
fn unreals_growing_rows_and_its_footer_are_read() {
    // In the short capture, the second header is among the lines that are searched for the first.
    for frames_ms in [jittered(4, 12.0), jittered(150, 12.0)] {
        let row = |(frame, ms): (usize, &f64)| match frame {
            0 => format!("Cmd: stat \"unit;[Boot],3,{ms},33.3\n"),
            1 => format!("[Loaded],3,{ms},33.3\n"),
            _ => format!(",3,{ms},33.3,0.5,7\n"),
        };
        let rows: String = frames_ms.iter().enumerate().map(row).collect();
        let killed = format!("{UNREAL_HEADER}\n{rows}");
        let whole = format!("{killed}{UNREAL_HEADER},GC,Ticks/Debris\n{UNREAL_METADATA}");
        let began_early = whole.replacen(UNREAL_HEADER, "EVENTS,Ticks/Total", 1);
        for text in [&killed, &whole, &whole.replace('\n', "\r\n"), &began_early] {
            assert_eq!(frames_and_warnings(text), (frames_ms.clone(), String::new()), "{text}");
        }
        assert_eq!(frames_and_warnings(&format!("{killed},3,1")).0, frames_ms);
        let host = import(&[&whole], None).unwrap().0.manifest.host;
        assert_eq!([host.cpu, host.os], ["Ryzen 9", "Windows 11"]);
    }
    assert!(
        frames_and_warnings("events,frametime\n3,10\n").1.contains("names no unit"),
        "a plain file is not Unreal's"
    );
}

#[test]
fn an_afterburner_log_is_named_as_sampled_however_it_was_trimmed() {
    let untitled = AFTERBURNER.split_inclusive('\n').skip(2).collect::<String>();
    for text in [AFTERBURNER, &untitled, &untitled.replace("Frametime", "frame_ms"), &untitled.replace(',', ";")] {
        let error = import(&[text], None).unwrap_err();
        assert!(error.contains("MSI Afterburner log, which is sampled and not per frame"), "{error}");
    }
    assert!(frames_and_warnings("Framerate,frame_ms\n110,21\n116,19\n").1.contains("Afterburner"));
    assert_eq!(frames_and_warnings("Framerate,frame_ms\n50,20\n40,25\n").1, "");
}

#[test]
fn a_summary_is_skipped_among_captures_and_refused_alone() {
    for (tool, summary) in [
        ("MangoHud", "0.1% Min FPS,1% Min FPS,Average FPS,Average Frame Time\n30,40,60,16.7\n"),
        ("FrameView", "TimeStamp,Application,Log Name,Avg FPS,Frame Time,Time (ms)\n1,a.exe,a_Log.csv,60,16.7,9000\n"),
        ("FRAPS", "Frames, Time (ms), Min, Max, Avg\n  3600,  60000,  41,  72, 60.000\n"),
        ("OCAT", "File,Application Name,Average FPS (Application)\nOCAT-a.csv,a.exe,60\n"),
    ] {
        let (results, _) = import(&[summary, "frame_ms\n10\n", summary, "frame_ms\n20\n"], None).unwrap();
        assert_eq!(runs_ms(&results), [[10.0], [20.0]]);
        assert_eq!(results.manifest.warnings[2], format!("2.csv: skipped, because it is {tool}'s summary of runs."));
        let error = import(&[summary, summary], None).unwrap_err();
        assert!(error.contains(&format!("0.csv: is {tool}'s summary, which holds no frames")), "{error}");
    }
}
