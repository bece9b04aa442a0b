//! The most that a student adds to the score file. A sample of students really plays, and each does
//! everything that adds a row or makes one longer.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpStream};

use rand::random_range;

use crate::NO_LIMITS;
use crate::player::connect;
use crate::process::Contender;
use crate::store::query;

const STUDENTS: u32 = 400;
/// What one address may begin in a day.
const DAILY_ENTRIES: f64 = 10_000.0;
/// What pruning leaves of a table.
const MOST_ROWS: f64 = 100_000.0;
const VARIANTS: [&str; 4] = ["classic", "misere", "wythoff", "rows"];
const OPPONENTS: [&str; 3] = ["random", "clever", "perfect"];
/// How many positions of side games a visit remembers.
const KNOWN_POSITIONS: usize = 256;

struct Part {
    name: &'static str,
    /// Each of its tables, with the rows that one student must have added to it.
    tables: &'static [(&'static str, u32)],
    is_pruned: bool,
}

const PARTS: [Part; 4] = [
    Part {
        name: "entries, with their figures",
        tables: &[("entries", 1), ("own_figures", 4), ("side_figures", 36)],
        is_pruned: false,
    },
    Part { name: "boards", tables: &[("players", 12)], is_pruned: true },
    Part { name: "visits", tables: &[("visits", 1)], is_pruned: true },
    Part { name: "duels", tables: &[("duels", 9)], is_pruned: true },
];

/// Fails if the play has not added every row that it should.
pub fn run() -> io::Result<()> {
    let mut server = Contender::Text.start(&NO_LIMITS)?;
    (0..STUDENTS / 2).try_for_each(|_| two_students(server.address))?;
    server.stop_and_audit(0, &[])?;
    let number = |sql: &str| -> io::Result<u32> {
        query(&server.file("scores.db"), |db| db.query_row(sql, [], |row| row.get(0)))
    };

    println!("\n| At worst | A student adds, kB | 10,000 add, MB | Pruned at, MB |");
    println!("|---|---:|---:|---:|");
    for Part { name, tables, is_pruned } in PARTS {
        let mut bytes = 0;
        for (table, rows_each) in tables {
            let rows = number(&format!("SELECT count(*) FROM {table}"))?;
            if rows != rows_each * STUDENTS {
                return Err(io::Error::other(format!("{STUDENTS} students left {rows} {table}")));
            }
            // With the table's indexes, and the unused parts of their pages.
            bytes += number(&format!(
                "SELECT sum(pgsize) FROM dbstat JOIN sqlite_schema USING (name) WHERE tbl_name = '{table}'"
            ))?;
        }
        let each = f64::from(bytes) / f64::from(STUDENTS);
        let full = each / f64::from(tables[0].1) * MOST_ROWS;
        let full = if is_pruned { format!("{:.0}", full / 1e6) } else { "never".to_owned() };
        println!("| {name} | {:.1} | {:.0} | {full} |", each / 1e3, each * DAILY_ENTRIES / 1e6);
    }
    Ok(())
}

fn two_students(address: SocketAddr) -> io::Result<()> {
    let mut host = Student::arrive(address)?;
    let mut guest = Student::arrive(address)?;
    for set_up in every_set_of_rules() {
        host.send(&format!("/invite {set_up}"))?;
        guest.send(&host.text_after("Invite a friend to type: ")?)?;
        host.text_after("Duel with")?;
        host.send("/resign")?;
        guest.text_after("Duel with")?;
        guest.text_after("Congratulations")?;
        host.send("/back")?;
        guest.text_after("Back to your game")?;
    }
    host.practise_and_leave()?;
    guest.practise_and_leave()
}

fn every_set_of_rules() -> impl Iterator<Item = String> {
    let takes =
        (2..=9).flat_map(|take| ["classic", "misere"].map(|it| format!("{it} 50 take {take}")));
    takes.chain(["wythoff", "rows"].map(str::to_owned))
}

/// Sends lines ahead of their prompts, and reads only as far as it must.
struct Student(BufReader<TcpStream>);

impl Student {
    /// Gives a name and a tag of the most bytes, and loses a game on every board.
    fn arrive(address: SocketAddr) -> io::Result<Self> {
        let stream = connect(Ipv4Addr::LOCALHOST, address)?;
        stream.set_nodelay(true)?;
        let mut student = Self(BufReader::new(stream));
        // These letters take four bytes each, and an accent takes two.
        let letter = || random_range('\u{20000}'..='\u{2a6d6}');
        let name: String = (0..32).flat_map(|_| [letter(), '\u{301}', '\u{301}']).collect();
        let tag: String = (0..20).map(|_| letter()).collect();
        student.send(&format!("{name}\n/class {tag}\n/resign"))?;
        for variant in VARIANTS {
            for opponent in OPPONENTS {
                student.send(&format!("/variant {variant}\n/opponent {opponent}\ny\n/resign"))?;
            }
        }
        Ok(student)
    }

    /// A hint makes the visit remember its position, if that can be won. Four long rows are the
    /// longest to store.
    fn practise_and_leave(&mut self) -> io::Result<()> {
        for set_up in every_set_of_rules() {
            self.send(&format!("/practice {set_up}\n/resign"))?;
        }
        let rows = (0..6 * 6 * 6 * 6).map(|n| [n, n / 6, n / 36, n / 216].map(|it| 10 + it % 6));
        for [a, b, c, d] in rows.filter(|[a, b, c, d]| a ^ b ^ c ^ d != 0).take(KNOWN_POSITIONS) {
            self.send(&format!("/practice rows {a} {b} {c} {d}\n/hint"))?;
        }
        self.send("/quit")?;
        self.text_after("Goodbye").map(drop)
    }

    fn send(&mut self, lines: &str) -> io::Result<()> {
        self.0.get_mut().write_all(format!("{lines}\n").as_bytes())
    }

    /// The rest of the next line that has `words` in it.
    fn text_after(&mut self, words: &str) -> io::Result<String> {
        for line in (&mut self.0).lines() {
            if let Some((_, rest)) = line?.split_once(words) {
                return Ok(rest.to_owned());
            }
        }
        Err(io::Error::other(format!("the server never said \"{words}\"")))
    }
}
