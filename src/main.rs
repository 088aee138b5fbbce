//! The `plybench` program.

fn main() -> std::process::ExitCode {
    plybench::main()
}
