//! `cargo bench [-- SECTION...]`: the search against its baselines. Every answer is checked before it is timed.

#[path = "../../tests/support/mod.rs"]
mod support;

mod baselines;
mod drivable;
mod hard;
mod memory;
mod peers;
mod sections;
mod timing;
mod work;

fn main() {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["export", "cells", folder] => peers::cells::export(folder.as_ref()),
        ["judge", "cells", folder] => peers::cells::judge(folder.as_ref()),
        ["export", "moved", folder] => peers::moved::export(folder.as_ref()),
        ["judge", "moved", folder] => peers::moved::judge(folder.as_ref()),
        ["export", "turns", folder] => peers::turns::export(folder.as_ref()),
        ["judge", "turns", folder] => peers::turns::judge(folder.as_ref()),
        ref chosen => {
            let sections: [(_, fn()); 12] = [
                ("cells", sections::cells),
                ("nav2", sections::nav2),
                ("moved", drivable::moved),
                ("rounded", drivable::rounded),
                ("body", drivable::body),
                ("stripes", drivable::stripes),
                ("new-map", sections::new_map),
                ("growth", sections::growth),
                ("crowded", sections::crowded),
                ("wide", hard::wide),
                ("refusal", hard::refusal),
                ("dispatch", sections::dispatch),
            ];
            for (name, section) in sections.iter().filter(|(name, _)| chosen.is_empty() || chosen.contains(name)) {
                println!("\n## {name}\n");
                section();
            }
        }
    }
}
