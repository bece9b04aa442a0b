//! The dates and times that `nimatron report` takes.

use serde_json::Value;

use crate::support::{Folder, Style, assert_has, failure, nimatron, output};

#[test]
fn a_time_with_an_offset_or_a_z_means_the_moment_that_it_says() {
    let Some(folder) = Folder::at("2027-01-11 09:00") else { return };
    let mut server = folder.server(&[]);
    let mut ada = server.join("ada");
    ada.answer("/class 7b");
    ada.finish_game(Style::ToWin);
    server.stop();
    // In New York, the lesson began at 04:00.
    let report = |flag: &str, time: &str| {
        let mut command = folder.command(&["report", "--class=7b", "--json", flag, time]);
        command.env("TZ", "America/New_York");
        command
    };
    let rows = |flag: &str, time: &str| -> Vec<Value> {
        serde_json::from_str(&output(&mut report(flag, time), b"")).unwrap()
    };

    for (start, an_hour_later) in [
        ("2027-01-11 04:00", "2027-01-11 05:00"),
        ("2027-01-11T09:00:00Z", "2027-01-11T10:00:00Z"),
        ("2027-01-11T10:00:00+01:00", "2027-01-11T11:00:00+01:00"),
        ("2027-01-10 23:00-10:00", "2027-01-11 00:00-10:00"),
        ("2027-01-11T18:00[Asia/Tokyo]", "2027-01-11T19:00[Asia/Tokyo]"),
    ] {
        assert_eq!(rows("--since", start).len(), 1, "{start}");
        assert_eq!(rows("--since", an_hour_later).len(), 0, "{an_hour_later}");
        assert_eq!(rows("--lesson", start).len(), 1, "{start}");
        assert_has(&failure(&mut report("--lesson", an_hour_later)), "no lesson of class 7B");
    }

    let ada = rows("--since", "2y").remove(0);
    assert_eq!(rows("--since", ada["last_played"].as_str().unwrap()), [ada]);
}

#[test]
fn the_help_and_the_errors_show_a_date_with_a_time() {
    let heading = "\"2026-12-08 09:05\"";
    assert_has(&output(&mut nimatron(&["report", "--help"]), b""), heading);
    for flag in ["--since", "--lesson"] {
        for time in ["soon", "2027-01-11T09:00+99:00", "2027-01-11T09:00[Europe/Nowhere]"] {
            let error = failure(&mut nimatron(&["report", "--class=7b", flag, time]));
            assert_has(&error, heading);
            assert!(!error.contains("year"), "{error}");
        }
    }
}
