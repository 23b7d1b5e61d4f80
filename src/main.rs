fn main() -> std::process::ExitCode {
    tableside::main()
}
