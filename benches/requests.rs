//! Each kind of request on a tiny and a larger board, as a program would make it: with a new runner
//! for each, and the system's allocator.

use criterion::Criterion;
use gridcount::request::Input;
use gridcount::{Answer, Family, Request};

/// The family, the other fields as JSON, and the boards.
const REQUESTS: [(&str, &str, [&str; 2]); 16] = [
    ("paths", "{}", ["4", "15x17"]),
    ("cycles", r#"{"method": "corner"}"#, ["4", "18x19"]),
    ("paths", r#"{"any_length": true, "start": "0,0", "end": "-1,-1"}"#, ["3", "15x16"]),
    ("cycles", r#"{"covers": true}"#, ["4", "22x23"]),
    ("cycles", r#"{"by_length": true}"#, ["3", "9x10"]),
    ("paths", r#"{"by_start": true}"#, ["3", "12x13"]),
    ("paths", r#"{"unique": true}"#, ["3", "13x14"]),
    ("paths", r#"{"moves": "king"}"#, ["3", "7x9"]),
    ("cycles", r#"{"moves": "triangular"}"#, ["3", "12x13"]),
    ("cycles", r#"{"wrap": "torus"}"#, ["3", "7x8"]),
    ("cycles", r#"{"modulus": "1000003"}"#, ["4x1000000000000", "10x1000000000000"]),
    ("paths", r#"{"sample": 100, "seed": 1}"#, ["4", "12x13"]),
    ("paths", r#"{"list": true, "limit": 200000}"#, ["3", "7x8"]),
    ("queens", "{}", ["6", "16"]),
    ("rooks", "{}", ["4", "700x900"]),
    ("N", "{}", ["3", "10x11"]),
];

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    for (name, fields, sizes) in REQUESTS {
        let family = match name {
            "paths" => Family::Paths,
            "cycles" => Family::Cycles,
            "queens" => Family::Queens,
            "rooks" => Family::Rooks,
            army => Family::Pieces(army.parse().unwrap()),
        };
        let request = Request { family, ..serde_json::from_str(fields).unwrap() };
        for size in sizes {
            let answer = || match request.answer(Input::of_size(size).unwrap().unwrap()).unwrap() {
                Answer::List(solutions) => solutions.count(),
                _ => 1,
            };
            criterion
                .bench_function(&format!("{name} {size} {fields}"), |bencher| bencher.iter(answer));
        }
    }
    criterion.final_summary();
}
