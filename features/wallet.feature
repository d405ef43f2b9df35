Feature: The key stays in the wallet
  The server gets only HOME, PATH and XDG_RUNTIME_DIR in every scenario.

  @gnome
  Scenario: The profile comes from a real GNOME Keyring, until that is locked
    Given GNOME Keyring is running
    And GNOME Keyring holds the profile
    When I buy 1 Pesto
    Then Grocy has 1 Pesto
    When GNOME Keyring is locked
    And I buy 1 Pesto
    Then it is refused with WALLET_LOCKED

  @kwallet
  Scenario: A KWallet works just after login, also for a server that was running before it
    Given KWallet is running
    And KWallet holds the profile
    And I have logged in to KWallet again
    When I buy 1 Pesto
    Then Grocy has 1 Pesto
    Given I have logged in to KWallet again
    When I buy 1 Pesto
    Then Grocy has 2 Pesto

  @kwallet @live
  Scenario: KWallet's botched sessions never show
    Given KWallet is running
    And KWallet holds the profile
    Then 2000 runs in a row each load the profile over a new session

  @gnome @kwallet
  Scenario: With two wallets running, only the chosen one is ever used
    Given GNOME Keyring is running
    And KWallet is running
    When I run `setup` at a terminal and answer:
      | it shows                | I type     |
      | Which wallet            | Down Enter |
      | KWallet is unverified   |            |
      | I checked               | Enter      |
      | Grocy's address         | {address}  |
      | API key (hidden)        | {key}      |
      | What may the agent do   | Enter      |
      | when no list is named   | Enter      |
      | Save this in the wallet | Enter      |
      | Connect Hermes now      | n          |
    Then it exits with 0
    And GNOME Keyring holds nothing
    When the agent calls stock_list with {"search": "Eggs"}
    Then the answer lists Eggs
    Given GNOME Keyring also holds hermes-grocy-mcp/spare
    When KWallet is stopped
    And the agent calls stock_list
    Then it is refused with WALLET_UNAVAILABLE, saying "KWallet is not running"
    When I run `call stock_list --profile spare --provider kwallet`
    Then it exits with 1, showing "WALLET_UNAVAILABLE"
    And Grocy was sent nothing

  @gnome
  Scenario: No wallet is ever started
    Given the bus could start any wallet on demand
    When I run `wallets`
    Then it exits with 0, showing "GNOME Keyring: not running"
    When I run `call household --provider gnome`
    Then it exits with 1, showing "WALLET_UNAVAILABLE"
    When I run `doctor --provider kwallet`
    Then it exits with 1, showing "KWallet is not running"
    When I run `call household --provider generic --provider-identity /usr/bin/keepassxc`
    Then it exits with 1, showing "WALLET_UNAVAILABLE"
    And no wallet was started

  Scenario Outline: A wallet that misbehaves is refused with its code
    Given the wallet <misbehaves>
    When the agent calls stock_list
    Then it is refused with <code>, saying "<cause>"
    And Grocy was sent nothing
    And the wallet was never asked to <methods>

    Examples:
      | misbehaves                 | code               | cause                | methods                        |
      | is locked                  | WALLET_LOCKED      | Unlock it            | Unlock or Prompt               |
      | offers only plain sessions | WALLET_UNAVAILABLE | no encrypted session | SearchItems or GetSecret       |
      | changes owner in mid-call  | WALLET_UNAVAILABLE | replaced             | Unlock                         |
      | hangs on the secret        | WALLET_UNAVAILABLE | does not answer      | Unlock                         |
      | hangs                      | WALLET_UNAVAILABLE | does not answer      | GetSecret                      |

  Scenario Outline: A generic provider must be the program that was enrolled
    Given the preference file holds <preference>
    When the agent calls stock_list
    Then it is refused with WALLET_UNAVAILABLE, saying "<cause>"
    And the wallet was never asked to OpenSession or ReadAlias

    Examples:
      | preference                                                | cause               |
      | {"provider": "generic", "identity": "/usr/bin/keepassxc"} | another program     |
      | {"provider": "generic"}                                   | --provider-identity |

  Scenario: The flags get past a corrupt preference file
    Given the preference file holds rubbish
    When I run `call stock_list`
    Then it exits with 1, showing "is corrupt"
    When I run `call stock_list --provider generic --provider-identity {wallet program} {"search": "Eggs"}`
    Then it exits with 0
    And the answer lists Eggs

  Scenario: A profile from a newer release says so
    Given the wallet holds "v2:e30=" as the profile
    When the agent calls stock_list
    Then it is refused with PROFILE_INVALID, saying "newer release"

  Scenario: The inventory reads no item
    When I run `wallets --json`
    Then its providers include {"provider": "generic", "identity": "{wallet program}", "state": "unlocked", "protection": "unverified"}
    And the wallet was never asked to SearchItems or GetSecret or Unlock or OpenSession

  @gnome
  Scenario Outline: Each kind of storage gets its label
    Given <wallet>
    When I run `wallets --json`
    Then its providers include {"provider": "gnome", "state": "<state>", "protection": "<label>"}
    And the answer does not mention "generic"

    Examples:
      | wallet                                    | state                 | label       |
      | GNOME Keyring is running                  | unlocked              | protected   |
      | GNOME Keyring is running with no password | unlocked              | unprotected |
      | GNOME Keyring is running with no keyring  | no_default_collection | unverified  |

  @gnome
  Scenario: Forgetting removes this profile alone
    Given GNOME Keyring is running
    And GNOME Keyring also holds another-program/default
    And GNOME Keyring also holds hermes-grocy-mcp/cabin
    And GNOME Keyring holds the profile
    When I run `forget`
    Then it exits with 1, showing "--yes"
    When I run `forget` at a terminal and answer:
      | it shows       | I type |
      | Remove profile | Enter  |
    Then it exits with 130
    When I run `forget --yes`
    Then it exits with 0, showing "Manage API keys"
    And GNOME Keyring holds exactly another-program/default, hermes-grocy-mcp/cabin
    And the preference file is gone
    When I run `call household`
    Then it exits with 1, showing "PROFILE_MISSING"
    When I run `call household --profile cabin`
    Then it exits with 0

  @keepassxc
  Scenario: The profile comes from a real KeePassXC, until that is locked or gone
    Given KeePassXC is running
    And KeePassXC holds the profile
    When I buy 1 Pesto
    Then Grocy has 1 Pesto
    When KeePassXC is locked
    And I buy 1 Pesto
    Then it is refused with WALLET_LOCKED, saying "Unlock it"
    When KeePassXC is stopped
    And I buy 1 Pesto
    Then it is refused with WALLET_UNAVAILABLE, saying "is not running"

  @keepassxc
  Scenario: KeePassXC takes a profile, another in its place, and forgets it alone
    Given KeePassXC is running
    And KeePassXC also holds another-program/other
    And KeePassXC holds the profile
    When I run `setup` at a terminal and answer:
      | it shows                   | I type     |
      | I checked                  | Enter      |
      | Grocy's address            | Enter      |
      | Keep the API key           | Enter      |
      | What may the agent do      | Down Enter |
      | when no list is named      | Enter      |
      | Replace the stored profile | Enter      |
      | Connect Hermes now         | n          |
    Then it exits with 0
    And KeePassXC holds exactly another-program/other, hermes-grocy-mcp/default
    And the key is in no output, no process's arguments and no file
    When I buy 1 Pesto
    Then it is refused with READ_ONLY
    When I run `forget --yes`
    Then it exits with 0
    And KeePassXC holds exactly another-program/other

  @keepassxc
  Scenario: KeePassXC as it comes locks each item, and setup and doctor name the setting
    Given KeePassXC is running, confirming each access
    When I run `setup` at a terminal and answer:
      | it shows                                        | I type    |
      | I checked                                       | Enter     |
      | Grocy's address                                 | {address} |
      | API key (hidden)                                | {key}     |
      | What may the agent do                           | Enter     |
      | when no list is named                           | Enter     |
      | Save this in the wallet                         | Enter     |
      | Confirm when passwords are retrieved by clients |           |
      | Have you changed that                           | n         |
    Then it exits with 1
    And it never showed "Saved in"
    And doctor's lock check fails, advising "Confirm when passwords are retrieved by clients"
    When I buy 1 Pesto
    Then it is refused with WALLET_LOCKED, saying "ConfirmAccessItem"
    Given KeePassXC is running
    When I buy 1 Pesto
    Then it is done
    And Grocy has 1 Pesto
