# So that a quoted scenario name stays one argument.
set positional-arguments

# List the recipes
default:
    @just --list --unsorted

# A household's first day
demo:
    cargo harness demo

# Unit tests, and the scenarios on Grocy's recorded answers
test *filters:
    cargo nextest run --workspace --locked "$@"

# Formatting and lints
lint:
    cargo fmt --check
    cargo clippy --workspace --all-targets --locked -- -D warnings

# The scenarios against a real Grocy in Docker
e2e *arguments:
    cargo harness e2e "$@"

# Replace the recordings, or those of the named scenarios, from a real Grocy
record *names:
    cargo harness record "$@"

# Every fault at every request of every write tool, against a real Grocy
faults *arguments:
    cargo harness faults "$@"

# Random calls and undos against a real Grocy, judged by an independent oracle
walk *arguments:
    cargo harness walk "$@"

# A model's calls for everyday messages, judged by Grocy's database; --model URL tries your own
trials *arguments:
    cargo harness trials "$@"

# Round trips and bytes of everyday calls in a five-year household
costs *arguments:
    cargo harness costs "$@"

# Measure the release binary
bench *arguments:
    cargo harness bench "$@"

# Time and memory at a usual size and at ten times that
growth *arguments:
    cargo harness growth "$@"

# A shell with a seeded Grocy and an enrolled private wallet
sandbox *arguments:
    cargo harness sandbox "$@"

# Regenerate the tool reference, the coverage page and the tool snapshots
docs:
    UPDATE_DOCS=1 INSTA_UPDATE=always cargo test --lib --locked

# Check the dependencies' licences and sources
licences:
    cargo deny --locked check --config .config/deny.toml licenses sources

# Check the dependencies for advisories; this needs the network
advisories:
    cargo deny --locked check --config .config/deny.toml advisories

# Pass the whole gate, then make the packages in dist/
release: lint test licences (e2e "--release") (walk "1" "--steps" "600" "--release")
    .ci/package
