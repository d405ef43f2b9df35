fn main() -> std::process::ExitCode {
    hermes_grocy_mcp::run()
}
