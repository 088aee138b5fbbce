//! A UGI engine that only recites the game in its arguments, for `engine_cost.py`.

fn main() {
    let record: Vec<String> = std::env::args().skip(1).collect();
    let (mut line, mut played) = (String::new(), 0);
    while std::io::stdin().read_line(&mut line).is_ok_and(|length| length > 0) {
        match line.split([' ', '\n']).next() {
            Some("ugi") => println!("ugiok"),
            Some("isready") => println!("readyok"),
            // `position startpos moves` has two spaces before its turns, and one before each.
            Some("position") => played = line.bytes().filter(|&b| b == b' ').count().max(2) - 2,
            Some("go") => println!("bestmove {}", record[played]),
            Some("quit") => return,
            _ => {}
        }
        line.clear();
    }
}
