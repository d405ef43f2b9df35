//! Turns each scenario of the feature files beside this one into a test of the real binary.

fn main() -> std::process::ExitCode {
    grocy_harness::run_scenarios(env!("CARGO_BIN_EXE_hermes-grocy-mcp").as_ref())
}
