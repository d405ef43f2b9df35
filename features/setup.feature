Feature: Set-up in a terminal

  @tls @gnome
  Scenario: From nothing to a working tool call, with GNOME Keyring
    Given GNOME Keyring is running
    When I run `setup` at a terminal and answer:
      | it shows                          | I type    |
      | GNOME Keyring is protected        |           |
      | Grocy's address                   | {address} |
      | take ADMIN away                   |           |
      | API key (hidden)                  | {key}     |
      | not signed by a trusted authority |           |
      | Give my private CA                | Enter     |
      | Path of the CA certificate        | {ca file} |
      | Connected to Grocy                |           |
      | What may the agent do             | Enter     |
      | when no list is named             | Enter     |
      | Save this in the wallet           |           |
    Then the key is in no output, no process's arguments and no file
    When I go on answering:
      | it shows                | I type |
      |                         | Enter  |
      | model provider keep     |        |
      | Connect Hermes now      | n      |
    Then it exits with 0, showing "The profile is saved"
    And it used colour
    And the key is in no output, no process's arguments and no file
    And Grocy was sent nothing but GET
    And the preference file has {"provider": "gnome"}
    When I list 1 Pesto
    Then there is one list item of Pesto, on the Groceries list

  @tls @kwallet
  Scenario: From nothing to a working tool call, with KWallet
    Given KWallet is running
    And the environment has NO_COLOR=1
    When I run `setup` at a terminal and answer:
      | it shows                   | I type        |
      | KWallet is unverified      |               |
      | KWalletManager             |               |
      | I checked                  | Enter         |
      | Grocy's address            | {address}     |
      | API key (hidden)           | {key}         |
      | Give my private CA         | Enter         |
      | Path of the CA certificate | ~/home-ca.pem |
      | What may the agent do      | Enter         |
      | when no list is named      | Enter         |
      | you checked its password   |               |
      | Save this in the wallet    | Enter         |
      | Connect Hermes now         | y             |
      | Hermes is not on the PATH  |               |
    Then it exits with 0, showing "mcp_servers:"
    And it used no colour
    And the key is in no output, no process's arguments and no file
    And Grocy was sent nothing but GET
    When I buy 1 Pesto
    Then Grocy has 1 Pesto

  @gnome
  Scenario: A keyring with no password needs an override, which is off by default
    Given GNOME Keyring is running with no password
    When I run `setup` at a terminal and answer:
      | it shows                      | I type     |
      | GNOME Keyring is unprotected  |            |
      | Go on without a password      | Down Enter |
      | may be stored in plain text   | Enter      |
      | GNOME Keyring is unprotected  |            |
      | Go on without a password      | Down Enter |
      | Accept that                   | y          |
      | Grocy's address               | {address}  |
      | API key (hidden)              | {key}      |
      | What may the agent do         | Enter      |
      | when no list is named         | Enter      |
      | Override ON. The key may be   |            |
      | Save this in the wallet       | Enter      |
      | Connect Hermes now            | n          |
    Then it exits with 0
    And doctor's protection check warns, advising "Change Password"
    When I run `setup` at a terminal and answer:
      | it shows                 | I type |
      | Go on without a password | Esc    |
    Then it exits with 130

  Scenario: The wizard recovers in place from each mistake
    Given nothing is set up yet
    And the wallet is locked
    And the wallet has its dialog dismissed
    And the proxy answers the next "GET /system/info" with a redirect
    And Grocy's database was changed by: UPDATE migrations SET migration = -migration WHERE migration > 250
    When I run `setup` at a terminal and answer:
      | it shows        | I type |
      | Unlock it now   | Enter  |
      | is still locked |        |
    And the wallet has its dialog answered
    And I go on answering:
      | it shows                       | I type                  |
      | Try again                      | Enter                   |
      | Unlock it now                  | Enter                   |
      | I checked                      | Enter                   |
      | Grocy's address                | http://grocy.invalid    |
      | SSH tunnel                     |                         |
      | Grocy's address                | {address}/stockoverview |
      | That looks like a page         | Enter                   |
      | API key (hidden)               | notTheKey               |
      | A login proxy must let /api through; under |             |
      | Try again                      | Enter                   |
      | Grocy refused that key         |                         |
      | Enter the key again            | Enter                   |
      | API key (hidden)               | {key}                   |
      | must open Grocy's start page   |                         |
    And Grocy's database is changed by: UPDATE migrations SET migration = -migration WHERE migration < -250
    And I go on answering:
      | it shows                | I type           |
      | Try again               | Enter            |
      | What may the agent do   | Down Enter       |
      | when no list is named   | n                |
      | Which list              | Down Enter       |
      | Save this in the wallet | Enter            |
      | Connect Hermes now      | n                |
    Then it exits with 0
    And the stored profile has {"api_base": "{address}/api", "api_key": "{key}", "access": "read_only", "default_list": 2}
    And Grocy was sent nothing but GET

  @tls
  Scenario Outline: An address as people type it just works, and keeps the earlier answers
    When I run `setup` at a terminal and answer:
      | it shows                   | I type     |
      | I checked                  | Enter      |
      | Grocy's address            | <typed>    |
      | Keep the API key           | Enter      |
      | What may the agent do      | Down Enter |
      | when no list is named      | Enter      |
      | Replace the stored profile | Enter      |
      | Connect Hermes now         | n          |
    Then it exits with 0
    And the stored profile has {"api_base": "{address}/api", "api_key": "{key}", "ca_path": "{ca file}", "access": "read_only"}

    Examples:
      | typed                    |
      | {address without scheme} |
      | "  {address}/  "         |
      | ‹Tab›/api/               |
      | Enter                    |

  Scenario: The text fields take the usual editing keys
    Given nothing is set up yet
    When I run `setup` at a terminal and answer:
      | it shows                | I type                                                              |
      | I checked               | Enter                                                               |
      | Grocy's address         | oops‹Ctrl-U›{address without scheme}/one‹Ctrl-W›two‹Ctrl-Left›‹Ctrl-K›‹Home›http:// |
      | API key (hidden)        | half a paste‹Ctrl-U›{key}                                           |
      | What may the agent do   | Enter                                                               |
      | when no list is named   | Enter                                                               |
      | Save this in the wallet | Enter                                                               |
      | Connect Hermes now      | n                                                                   |
    Then it exits with 0
    And the stored profile has {"api_base": "{address}/api", "api_key": "{key}"}

  Scenario: The stored key is not offered for another address
    When I run `setup` at a terminal and answer:
      | it shows         | I type          |
      | I checked        | Enter           |
      | Grocy's address  | {address}/other |
      | API key (hidden) | Esc             |
    Then it exits with 130
    And it never showed "Keep the API key"
    And Grocy was sent nothing

  Scenario Outline: Cancelling at any step leaves the old profile as it was
    When I run `setup` at a terminal and answer:
      | it shows                   | I type    |
      | I checked                  | <wallet>  |
      | <then address>             | <address> |
      | <then key>                 | <key>     |
      | <then access>              | <access>  |
      | <then list>                | <list>    |
      | <then review>              | <review>  |
    Then it exits with 130, showing "Nothing was changed"
    And the stored profile has {"access": "full", "protection": null}
    And the wallet was never asked to CreateItem or SetSecret or Delete

    Examples:
      | wallet | then address | address | then key | key    | then access | access     | then list | list   | then review | review |
      | Esc    |              |         |          |        |             |            |           |        |             |        |
      | Enter  | 's address   | Ctrl-C  |          |        |             |            |           |        |             |        |
      | Enter  | 's address   | Enter   | Keep the | Esc    |             |            |           |        |             |        |
      | Enter  | 's address   | Enter   | Keep the | Enter  | agent do    | Ctrl-C     |           |        |             |        |
      | Enter  | 's address   | Enter   | Keep the | Enter  | agent do    | Down Enter | is named  | Esc    |             |        |
      | Enter  | 's address   | Enter   | Keep the | Enter  | agent do    | Down Enter | is named  | Enter  | Replace the | n      |

  Scenario: Ctrl-C while waiting for Grocy cancels too
    Given the proxy answers every "GET /system/info" with a held reply
    When I run `setup` at a terminal and answer:
      | it shows            | I type |
      | I checked           | Enter  |
      | Grocy's address     | Enter  |
      | Keep the API key    | Enter  |
      | Connecting to Grocy |        |
    And Grocy has handled "GET /system/info"
    And I go on answering:
      | it shows | I type |
      |          | Ctrl-C |
    Then it exits with 130, showing "Nothing was changed"

  Scenario: Without a terminal the wizard refuses
    When I run `setup`
    Then it exits with 1, showing "needs a terminal"

  Scenario: Every command explains itself
    Then each of setup, serve, doctor, wallets, print-config, print-skill, upload, download, ssh-gate, connect-hermes, forget, call, tools, completions has help that fits 80 columns
    When I run `completions bash`
    Then it exits with 0, showing "connect-hermes"
    When I run `serve --profile ../x`
    Then it exits with 2, showing "letters, digits"

  Scenario: The tools work from a shell
    When I run `tools`
    Then it exits with 0, showing "stock_add Book bought groceries"
    When I run `call stock_consume {"items": {"product": "Eggs", "amount": 1}}`
    Then it exits with 0
    When I run `call stock_consume {"items": {"product": "Eggs", "amount": 1}}`
    Then it is done
    And Grocy has 2 Eggs
    When I run `call stock_consume {"items": {"product": "tomtoes", "amount": 1}}`
    Then it exits with 3, showing "NO_MATCH"
    When I run `call stock_list {search: milk}`
    Then it exits with 1, showing "not JSON"

  Scenario: A file goes up from disk and comes back, and nothing is overwritten
    Given "oven.pdf" is a PDF
    And "kept.pdf" says "mine"
    When I run `upload oven.pdf --entity equipment --record oven --dry-run`
    Then it exits with 0
    And it sent 0 writes
    When I run `upload oven.pdf --entity equipment --record oven`
    Then it exits with 0
    And Grocy's equipment manuals hold {pdf} as "oven.pdf"
    When I run `download --to back.pdf --entity equipment --record oven`
    Then it exits with 0
    And "back.pdf" is "oven.pdf", byte for byte
    When I run `download --to kept.pdf --group equipmentmanuals --name oven.pdf`
    Then it exits with 1, showing "exists already"
    And "kept.pdf" still says just "mine"
    When I run `download --to . --entity equipment --record oven`
    Then it exits with 1, showing "oven.pdf exists already"
    When I run `download --to none.pdf --entity products --record Eggs`
    Then it exits with 1, showing "has no file"
    And "none.pdf" does not exist

  Scenario Outline: What cannot be uploaded is refused before any write
    Given "huge.pdf" is a PDF of 9 MB
    And "empty.pdf" says ""
    And "why?.pdf" is a PDF
    When I run `upload <path> --group userfiles`
    Then it exits with 1, showing "<cause>"
    And it sent 0 writes

    Examples:
      | path               | cause       |
      | huge.pdf           | 8 MiB       |
      | gone.pdf           | Cannot read |
      | empty.pdf          | is empty    |
      | . --name here.pdf  | not a file  |
      | why?.pdf           | --name      |
      | -                  | --name      |
