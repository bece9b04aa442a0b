//! What a terminal needs from whatever carries it, and how a plain stream of bytes does that.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use futures::StreamExt;
use futures::future::BoxFuture;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::time::timeout;
use tokio_util::codec::FramedRead;

use super::codec::{Frame, LineCodec, READ_SIZE};
use super::ending::Ending;
use super::screen::Style;

/// No rate limit applies to what follows the goodbye, so only this much is read.
const MOST_DRAINED: u64 = 1 << 20;
const DRAIN_WAIT: Duration = Duration::from_secs(1);

/// A socket, the console, or a pipe in a test.
pub(crate) trait Duplex: AsyncRead + AsyncWrite + Unpin + Send + 'static {}
impl<S: AsyncRead + AsyncWrite + Unpin + Send + 'static> Duplex for S {}

/// A [`ByteStream`], or a WebSocket.
pub(crate) trait Transport: Send {
    fn style(&self) -> Style;

    /// Whether more input has come with the frame that has just been read.
    fn has_input(&self) -> bool;

    /// `None` once the input has ended or broken.
    fn poll_frame(&mut self, cx: &mut Context) -> Poll<Option<Frame>>;

    /// Takes what it sends out of `unsent`, and is ready when all has gone.
    fn poll_send(&mut self, cx: &mut Context, unsent: &mut Vec<u8>) -> Poll<io::Result<()>>;

    /// Ends the connection in such a way that the client sees all that was sent. That takes a
    /// limited time, even if the client never answers.
    fn close(self: Box<Self>, why: Ending) -> BoxFuture<'static, ()>;
}

pub(crate) struct ByteStream<S> {
    frames: FramedRead<S, LineCodec>,
    style: Style,
}

impl<S: Duplex> ByteStream<S> {
    /// Only the network speaks telnet.
    pub(crate) fn new(stream: S, style: Style) -> Box<Self> {
        let codec = LineCodec::new(style == Style::Network);
        Box::new(Self { frames: FramedRead::with_capacity(stream, codec, READ_SIZE), style })
    }
}

impl<S: Duplex> Transport for ByteStream<S> {
    fn style(&self) -> Style {
        self.style
    }

    fn has_input(&self) -> bool {
        self.frames.decoder().has_more(self.frames.read_buffer())
    }

    fn poll_frame(&mut self, cx: &mut Context) -> Poll<Option<Frame>> {
        self.frames.poll_next_unpin(cx).map(|frame| frame?.ok())
    }

    fn poll_send(&mut self, cx: &mut Context, unsent: &mut Vec<u8>) -> Poll<io::Result<()>> {
        let mut stream = Pin::new(self.frames.get_mut());
        while !unsent.is_empty() {
            match ready!(stream.as_mut().poll_write(cx, unsent))? {
                0 => return Poll::Ready(Err(io::ErrorKind::WriteZero.into())),
                sent => unsent.drain(..sent),
            };
        }
        stream.poll_flush(cx)
    }

    fn close(mut self: Box<Self>, _: Ending) -> BoxFuture<'static, ()> {
        Box::pin(async move { linger(self.frames.get_mut()).await })
    }
}

/// Ends the output, then reads until the client closes too. Closing with input unread resets the
/// connection, and a client that sees the reset first never shows our last words.
pub(crate) async fn linger(stream: &mut impl Duplex) {
    let drain = async {
        let _ = stream.shutdown().await;
        let drained = tokio::io::copy(&mut stream.take(MOST_DRAINED), &mut tokio::io::sink()).await;
        if let Ok(MOST_DRAINED) = drained {
            std::future::pending::<()>().await;
        }
    };
    let _ = timeout(DRAIN_WAIT, drain).await;
}
