//! A bot that plays five games to win: `cargo run --example bot -- localhost:4000`

use std::io::{self, BufRead, BufReader, Write};
use std::net::TcpStream;

const GAMES: u32 = 5;

fn main() -> io::Result<()> {
    let address = std::env::args().nth(1).unwrap_or_else(|| "localhost:4000".to_owned());
    let mut server = TcpStream::connect(address)?;
    // From here on each prompt ends its line, so reading by lines is enough.
    server.write_all(b"/prompts line\nBot\n")?;

    let (mut stones, mut played) = (0, 0);
    let mut lines = BufReader::new(server.try_clone()?).lines();
    while let Some(line) = lines.next() {
        let line = line?;
        println!("{line}");
        if line.ends_with("to finish this game.") {
            // A stopping server repeats the prompt that we have just answered.
            lines.next();
        }
        let number = || line.split([' ', '.']).rev().find_map(|word| word.parse().ok());
        if line.ends_with("stones in the pile.") || line.contains(", leaving ") {
            stones = number().unwrap_or(stones);
        }
        // Whoever must take from a multiple of four loses.
        let answer = if line.starts_with("How many stones in the pile?") {
            "21".to_owned()
        } else if line.starts_with("How many stones do you take?") {
            u32::max(stones % 4, 1).to_string()
        } else if line.starts_with("One more game?") {
            played += 1;
            if played < GAMES { "y" } else { "n" }.to_owned()
        } else {
            continue;
        };
        println!("> {answer}");
        server.write_all(format!("{answer}\n").as_bytes())?;
    }
    Ok(())
}
