Feature: Doctor finds the broken rung and gives its remedy

  @tls
  Scenario: A working set-up passes
    Given the profile has {"protection": "acknowledged"}
    Then doctor's mcp_handshake check passes
    And its checks include {"check": "tls", "status": "pass", "detail": "…private CA"}
    And its checks include {"check": "protection", "status": "pass"}
    And Grocy was sent nothing but GET

  Scenario Outline: Each rung fails with its remedy
    Given <trouble>
    Then doctor's <rung> check <verdict>, advising "<remedy>"

    Examples:
      | trouble                                                                                                | rung          | verdict | remedy                     |
      | the session bus is gone                                                                                | session_bus   | fails   | desktop login              |
      | the preference file holds {"provider": "gnome"}                                                        | provider      | fails   | Start it                   |
      | nothing is set up yet                                                                                  | provider      | fails   | hermes-grocy-mcp setup     |
      | the wallet is locked                                                                                   | lock          | fails   | Unlock it                  |
      | the profile has {"protection": null}                                                                   | protection    | warns   | needs a password           |
      | the wallet has lost the profile                                                                        | profile       | fails   | hermes-grocy-mcp setup     |
      | Grocy refuses connections                                                                              | api_reached   | fails   | Check that it is running   |
      | the proxy answers every "GET" with a redirect                                                          | api_reached   | fails   | let /api through           |
      | the profile has {"api_key": "revoked"}                                                                 | key_accepted  | fails   | Manage API keys            |
      | the proxy answers every "/system/info" with {"grocy_version": {"Version": "3.3.2"}}                    | grocy_version | fails   | Upgrade Grocy              |
      | the proxy answers every "/system/info" with {"grocy_version": {"Version": "9.0.0"}, "db_version": 300} | grocy_version | warns   | Check your first bookings  |
      | Grocy's database was changed by: DELETE FROM migrations WHERE migration > 250                          | migration     | fails   | start page in a browser    |
      | the proxy answers every "/system/time" with {"time_local_sqlite3": "2020-01-01 00:00:00"}              | clock         | fails   | Set the same zone          |
      | the proxy answers every "/system/time" with {"time_utc": "2020-01-01 00:00:00"}                        | clock         | warns   | Set the one that is wrong  |
      | the session bus is somewhere that only DBUS_SESSION_BUS_ADDRESS names                                  | mcp_handshake | fails   | $XDG_RUNTIME_DIR/bus       |
      | the profile has {}                                                                                     | hermes_entry  | warns   | print-config --format json |

  @tls
  Scenario: An unknown authority fails the TLS rung
    Given the profile has {"ca_path": null}
    Then doctor's tls check fails, advising "PEM file"

  @gnome
  Scenario: A keyring that lost its password fails the protection rung
    Given GNOME Keyring is running with no password
    And GNOME Keyring holds the profile
    Then doctor's protection check fails, advising "Change Password"

  @hermes
  Scenario: An entry for another executable fails the Hermes rung
    Given Hermes is installed
    And Hermes's configuration is:
      """
      mcp_servers:
        grocy: {command: /old/hermes-grocy-mcp, args: [serve]}
      """
    Then doctor's hermes_entry check fails, advising "hermes mcp remove grocy"

  Scenario: At a terminal, doctor offers to open a locked wallet
    Given the wallet is locked
    When I run `doctor` at a terminal and answer:
      | it shows      | I type |
      | Unlock it now | Enter  |
    Then it exits with 0, showing "pass lock Unlocked."

  Scenario: The household tool reports a pending migration too
    Given Grocy's database was changed by: DELETE FROM migrations WHERE migration > 250
    When the agent calls household
    Then it is refused with MIGRATION_REQUIRED
