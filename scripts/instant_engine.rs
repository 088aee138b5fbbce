//! A UGI and UCI engine that only recites the game in its arguments, to measure runners with.

fn main() {
    let record: Vec<String> = std::env::args().skip(1).collect();
    let mut line = String::new();
    let mut played = 0;
    while std::io::stdin().read_line(&mut line).is_ok_and(|length| length > 0) {
        match line.split([' ', '\n']).next() {
            Some("ugi") => println!("ugiok"),
            Some("uci") => println!("id name instant\nuciok"),
            Some("isready") => println!("readyok"),
            // `position startpos moves` has two spaces before its turns, and one before each.
            Some("position") => played = line.trim_end().matches(' ').count().max(2) - 2,
            Some("go") => {
                let turn = &record[played];
                let answer =
                    format!("info depth 1 score cp 0 nodes 1 pv {turn}\nbestmove {turn}\n");
                print!("{answer}");
            }
            Some("quit") => return,
            _ => {}
        }
        line.clear();
    }
}
