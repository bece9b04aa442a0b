//! The same game as a tutorial would write it: `LinesCodec`, one send a line, the stock log.

use std::io;
use std::ops::RangeInclusive;

use futures::{SinkExt, StreamExt};
use rand::random_range;
use tokio::net::{TcpListener, TcpStream};
use tokio_util::codec::{Framed, LinesCodec};
use tracing::info;

type Lines = Framed<TcpStream, LinesCodec>;

#[tokio::main]
pub async fn serve(listener: std::net::TcpListener) -> io::Result<()> {
    tracing_subscriber::fmt().init();
    let listener = TcpListener::from_std(listener)?;
    for session in 1.. {
        let (stream, _) = listener.accept().await?;
        stream.set_nodelay(true)?;
        tokio::spawn(play(Framed::new(stream, LinesCodec::new_with_max_length(1024)), session));
    }
    Ok(())
}

async fn play(mut lines: Lines, session: u64) -> Option<()> {
    let name = ask(&mut lines, "What is your name? ").await?;
    info!(session, name, "joined");
    let (names, players) = ([name.as_str(), "Nimatron"], ["human", "nimatron"]);
    let mut wins = [0, 0];
    for game in 1_u64.. {
        lines.send(format!("Welcome {name} to the game of Taking Stones.")).await.ok()?;
        let mut totals = [0, 0];
        while totals[0] == totals[1] {
            for side in 0..2 {
                let (first, second) = (random_range(1..=6), random_range(1..=6));
                let total = first + second;
                totals[side] = total;
                let text = format!("{} rolls {first} and {second}, for {total}.", names[side]);
                lines.send(text).await.ok()?;
                info!(session, game, player = players[side], total, "roll");
            }
        }
        let mut side = usize::from(totals[1] > totals[0]);
        lines.send(format!("{} goes first.", names[side])).await.ok()?;
        let mut left = choose(&mut lines, side, "How many stones in the pile?", 10..=50).await?;
        lines.send(format!("{} puts {left} stones in the pile.", names[side])).await.ok()?;
        info!(session, game, player = players[side], stones = left, "pile");
        loop {
            if side == 0 {
                lines.send(format!("  {}", "o".repeat(left))).await.ok()?;
            }
            let took =
                choose(&mut lines, side, "How many stones do you take?", 1..=left.min(3)).await?;
            left -= took;
            lines
                .send(format!("{} takes {took} stones, leaving {left}.", names[side]))
                .await
                .ok()?;
            info!(session, game, player = players[side], took, left, "move");
            if left == 0 {
                break;
            }
            side = 1 - side;
        }
        wins[side] += 1;
        info!(session, game, player = players[side], name, "won");
        lines.send(format!("Congratulations, {}!", names[side])).await.ok()?;
        lines.send(format!("Score: {name} {}, Nimatron {}", wins[0], wins[1])).await.ok()?;
        if ask(&mut lines, "One more game? (Y/N): ").await? != "y" {
            break;
        }
    }
    lines.send("Goodbye!").await.ok()
}

async fn choose(
    lines: &mut Lines,
    side: usize,
    question: &str,
    allowed: RangeInclusive<usize>,
) -> Option<usize> {
    if side == 1 {
        return Some(random_range(allowed));
    }
    loop {
        let prompt = format!("{question} ({}-{}): ", allowed.start(), allowed.end());
        match ask(lines, &prompt).await?.trim().parse() {
            Ok(stones) if allowed.contains(&stones) => return Some(stones),
            _ => lines.send("That is invalid: try again.").await.ok()?,
        }
    }
}

async fn ask(lines: &mut Lines, prompt: &str) -> Option<String> {
    lines.send(prompt).await.ok()?;
    lines.next().await?.ok()
}
