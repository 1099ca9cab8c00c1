//! Collects the `tracing` spans of our own crates.

use std::fmt::Debug;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};
use std::time::Instant;

use bevy::log::tracing::field::{Field, Visit};
use bevy::log::tracing::{Level, Subscriber, span};
use bevy::log::tracing_subscriber::Registry;
use bevy::log::tracing_subscriber::filter::Targets;
use bevy::log::tracing_subscriber::layer::{Context, Layer, SubscriberExt};

#[derive(Clone)]
pub(super) struct RawSpan {
    pub name: &'static str,
    /// The name of the object, if the span covers one whole break.
    pub object: Option<String>,
    pub thread: ThreadId,
    pub start: Instant,
    pub end: Instant,
}

#[derive(Clone, Default)]
pub(super) struct SpanLog(Arc<Mutex<Vec<RawSpan>>>);

impl SpanLog {
    fn lock(&self) -> MutexGuard<'_, Vec<RawSpan>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns the subscriber for the main thread. The plugin lends it to the threads that share a frame's breaks.
    pub(super) fn subscriber(&self) -> impl Subscriber + Send + Sync + use<> {
        Registry::default().with(self.clone()).with(Targets::new().with_target("shatterbench", Level::INFO))
    }

    pub(super) fn add(&self, raw_span: RawSpan) {
        self.lock().push(raw_span);
    }

    pub(super) fn take(&self) -> Vec<RawSpan> {
        self.lock().drain(..).collect()
    }
}

/// The field `object` of a span.
struct ObjectName(Option<String>);

impl Visit for ObjectName {
    fn record_str(&mut self, field: &Field, value: &str) {
        if field.name() == "object" {
            self.0 = Some(value.into());
        }
    }

    fn record_debug(&mut self, _: &Field, _: &dyn Debug) {}
}

impl Layer<Registry> for SpanLog {
    fn on_new_span(&self, attributes: &span::Attributes, id: &span::Id, context: Context<Registry>) {
        let mut name = ObjectName(None);
        attributes.record(&mut name);
        if let Some(span) = context.span(id).filter(|_| name.0.is_some()) {
            span.extensions_mut().insert(name);
        }
    }

    fn on_enter(&self, id: &span::Id, context: Context<Registry>) {
        context.span(id).into_iter().for_each(|span| _ = span.extensions_mut().replace(Instant::now()));
    }

    fn on_exit(&self, id: &span::Id, context: Context<Registry>) {
        let (end, Some(span)) = (Instant::now(), context.span(id)) else { return };
        let mut notes = span.extensions_mut();
        if let Some(start) = notes.remove::<Instant>() {
            let object = notes.remove::<ObjectName>().and_then(|name| name.0);
            self.add(RawSpan { name: span.name(), object, thread: thread::current().id(), start, end });
        }
    }
}
