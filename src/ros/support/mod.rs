//! What a node needs and r2r does not give: clean exits, checked parameters, `/rosout`, a clock, an action's goals, and
//! a subscription that hears every publisher. Nothing here knows of lawns.

mod any_publisher;
mod arguments;
mod clock;
#[cfg(feature = "nav2")]
mod goals;
mod log;
mod parameter_services;
mod parameters;
mod twins;

use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result};
use futures::{FutureExt, Stream, StreamExt};
use r2r::{QosProfile, ServiceRequest, WrappedServiceTypeSupport, WrappedTypesupport};
use tokio::signal::unix::{SignalKind, signal};

pub use any_publisher::{AnyPublisher, Heard};
pub use clock::Clock;
#[cfg(feature = "nav2")]
pub use goals::{Goals, Outcome, Refusal};
pub use log::Log;
pub use parameters::Settings;

use arguments::Arguments;
use parameter_services::ParameterServices;
use parameters::Parameters;

pub const LATCHED: QosProfile = QosProfile::default().keep_last(1).transient_local();
/// The longest that a node sleeps, and so how late it may notice a signal. Messages wake it at once.
pub const LONGEST_WAIT: Duration = Duration::from_millis(100);
/// How long a node may take to leave the graph in good order before the process ends anyway.
const GRACE: Duration = Duration::from_millis(700);

/// The part of a node that is its own.
pub trait Behaviour: Sized {
    const NAME: &str;
    type Settings: Settings;

    fn start(node: &mut Node<Self::Settings>) -> Result<Self>;

    /// Deals with whatever has arrived, and returns how long the node may then sleep.
    fn poll(&mut self, node: &mut Node<Self::Settings>) -> Result<Duration>;
}

pub struct Node<S> {
    pub ros: r2r::Node,
    pub log: Log,
    pub clock: Clock,
    arguments: Arguments,
    parameters: Parameters<S>,
}

impl<S: Settings> Node<S> {
    pub fn settings(&self) -> &S {
        self.parameters.settings()
    }

    /// A topic's full name, after remapping.
    pub fn resolve(&self, topic: &str) -> Result<String> {
        Ok(self.arguments.resolve(topic, &self.ros.name()?, &self.ros.namespace()?))
    }

    pub fn subscribe<T: WrappedTypesupport + 'static>(&mut self, topic: &str, qos: QosProfile) -> Result<Inbox<T>> {
        Ok(Inbox(Box::new(self.ros.subscribe(topic, qos).with_context(|| format!("cannot subscribe to {topic}"))?)))
    }

    pub fn serve<T: WrappedServiceTypeSupport + 'static>(&mut self, name: &str) -> Result<Requests<T>> {
        let qos = QosProfile::services_default().keep_last(1000);
        Ok(Inbox(Box::new(self.ros.create_service(name, qos).with_context(|| format!("cannot offer {name}"))?)))
    }
}

/// What has arrived on a subscription or service. r2r drops the newest message once eleven are waiting, but it
/// adds only one a spin, so emptying the inbox after every spin loses none.
pub struct Inbox<T>(Box<dyn Stream<Item = T> + Unpin>);
pub type Requests<T> = Inbox<ServiceRequest<T>>;

impl<T> Inbox<T> {
    pub fn take(&mut self) -> Option<T> {
        self.0.next().now_or_never().flatten()
    }
}

/// A thread that panicked is noticed elsewhere, and what it held is still fit to shut down with.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Replies to a request. That fails if the client has gone, which is its own affair.
pub fn reply<T: WrappedServiceTypeSupport + 'static>(request: ServiceRequest<T>, response: T::Response) {
    let _ = request.respond(response);
}

/// Runs a node until it fails, or until SIGINT, SIGTERM or SIGHUP.
pub fn run<B: Behaviour>() -> ExitCode {
    let outcome =
        tokio::runtime::Builder::new_current_thread().enable_io().build().map_err(Into::into).and_then(|runtime| {
            let stop = Arc::new(AtomicBool::new(false));
            let outcome = runtime.block_on(spin_until_signal::<B>(Arc::clone(&stop)));
            stop.store(true, Ordering::Relaxed);
            runtime.shutdown_timeout(GRACE);
            outcome
        });
    if let Err(error) = &outcome {
        eprintln!("{}: {error:#}", B::NAME);
    }
    ExitCode::from(u8::from(outcome.is_err()))
}

async fn spin_until_signal<B: Behaviour>(stop: Arc<AtomicBool>) -> Result<()> {
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    let mut hangup = signal(SignalKind::hangup())?;
    tokio::select! {
        _ = hangup.recv() => Ok(()),
        _ = interrupt.recv() => Ok(()),
        _ = terminate.recv() => Ok(()),
        ended = tokio::task::spawn_blocking(move || spin::<B>(&stop)) => ended?,
    }
}

fn spin<B: Behaviour>(stop: &AtomicBool) -> Result<()> {
    // This comes first, because r2r panics on arguments that rcl rejects.
    let arguments = Arguments::parse()?;
    let mut ros = r2r::Node::create(r2r::Context::create()?, B::NAME, "")?;
    let log = Log::new(&mut ros)?;
    let parameters = Parameters::new(arguments.parameters_for(&ros.fully_qualified_name()?), &log)?;
    log.info(format_args!("settings: {parameters}"));

    let mut node = Node { ros, log, clock: Clock::default(), arguments, parameters };
    let mut services = ParameterServices::new(&mut node)?;
    let mut behaviour = B::start(&mut node)?;
    while !stop.load(Ordering::Relaxed) {
        node.clock.poll(&mut node.ros, node.parameters.use_sim_time())?;
        let wait = behaviour.poll(&mut node)?;
        services.poll(&mut node);
        node.ros.spin_once(wait.min(LONGEST_WAIT));
    }
    Ok(())
}
