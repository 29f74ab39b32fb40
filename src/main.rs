fn main() -> std::process::ExitCode {
    ocdoctor::cli::main()
}
