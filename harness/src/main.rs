fn main() -> std::process::ExitCode {
    grocy_harness::run_command()
}
