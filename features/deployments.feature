Feature: A NAS, a server and a Hermes somewhere else

  @nginx
  Scenario Outline: From a self-signed Grocy to a booked purchase
    Given nothing is set up yet
    And nginx is in front, with <certificate>
    When I run `setup` at a terminal and answer:
      | it shows                     | I type    |
      | I checked                    | Enter     |
      | Grocy's address              | {address} |
      | API key (hidden)             | {key}     |
      | is self-signed               |           |
      | Look at this one certificate | Enter     |
      | {fingerprint}                |           |
      | openssl x509                 |           |
      | Trust this certificate       | Enter     |
      | is self-signed               |           |
      | Look at this one certificate |           |
    Then Grocy was sent nothing
    When I go on answering:
      | it shows                | I type |
      |                         | Enter  |
      | Trust this certificate  | y      |
      | What may the agent do   | Enter  |
      | when no list is named   | Enter  |
      | {fingerprint}           |        |
      | Save this in the wallet | Enter  |
      | Connect Hermes now      | n      |
    Then it exits with 0
    And the stored profile has {"certificate_sha256": "{sha256}", "ca_path": null}
    When I buy 1 Pesto
    Then Grocy has 1 Pesto

    Examples:
      | certificate                      |
      | a certificate like LinuxServer's |
      | an old kind of certificate       |

  @nginx
  Scenario: A changed certificate gets no request until the person accepts it
    Given nginx is in front, with a certificate like LinuxServer's
    And the profile has {"api_base": "{address}/api", "certificate_sha256": "{sha256}"}
    And I have bought 1 Pesto
    When nginx gets another certificate
    And I buy 1 Pesto
    Then it is refused with TLS_ERROR, saying "not the one chosen"
    And Grocy was sent nothing
    And doctor's tls check fails, advising "hermes-grocy-mcp setup`, compare the new fingerprint"
    And Grocy was sent nothing
    When I run `setup` at a terminal and answer:
      | it shows                     | I type |
      | I checked                    | Enter  |
      | Grocy's address              | Enter  |
      | Keep the API key             | Enter  |
      | certificate has changed      |        |
      | Look at this one certificate | Enter  |
      | {fingerprint}                |        |
      | Trust this certificate       | y      |
      | What may the agent do        | Enter  |
      | when no list is named        | Enter  |
      | Replace the stored profile   | Enter  |
      | Connect Hermes now           | n      |
    Then it exits with 0
    When I buy 1 Pesto
    Then Grocy has 2 Pesto

  Scenario: An address that cannot be used gets its ways out, and no request
    When I run `setup` at a terminal and answer:
      | it shows                                        | I type                                  |
      | I checked                                       | Enter                                   |
      | Grocy's address                                 | http://nas.invalid:9283/stockoverview   |
      | 1. LinuxServer's image also serves HTTPS        |                                         |
      | https://nas.invalid:9443                        |                                         |
      | ssh -N -L 19283:127.0.0.1:9283 USER@nas.invalid |                                         |
      | Grocy's address                                 | http://ha.invalid:8123/a0d7b954_grocy   |
      | give its web interface a port                   |                                         |
      | Grocy's address                                 | {address without scheme}                |
      | API key (hidden)                                | {key}                                   |
      | may offer only plain HTTP                       |                                         |
      | Enter {address}                                 |                                         |
      | What now                                        | Esc                                     |
    Then it exits with 130
    And Grocy was sent nothing

  @nginx
  Scenario: Plain HTTP to an HTTPS port is not blamed on Grocy
    Given nginx is in front, with a certificate like LinuxServer's
    And the profile has {"api_base": "http://{front}/api"}
    Then doctor's api_reached check fails, advising "Use https://"

  @nginx
  Scenario: Basic auth in front is not blamed on the key
    Given nginx is in front, with basic auth
    And the profile has {"api_base": "{address}/api", "certificate_sha256": "{sha256}"}
    Then doctor's api_reached check fails, advising "Let /api through it"
    When I buy 1 Pesto
    Then it is refused with UNAUTHORIZED, saying "basic auth"
    When I run `setup` at a terminal and answer:
      | it shows            | I type |
      | I checked           | Enter  |
      | Grocy's address     | Enter  |
      | Keep the API key    | Enter  |
      | key was never tried |        |
      | ● Try again         | Esc    |
    Then it exits with 130

  @live
  Scenario: Reverse-proxy authentication takes a good key, and says so of a bad one
    Given this Grocy has reverse-proxy authentication
    When I buy 1 Pesto
    Then it is done
    Given the profile has {"api_key": "revoked"}
    Then doctor's key_accepted check fails, advising "pass on the GROCY-API-KEY header"

  @live
  Scenario: An AUTH_CLASS that the release lacks is named as the likely cause
    Given this Grocy has an AUTH_CLASS of another release
    Then doctor's api_reached check fails, advising "AUTH_CLASS"

  @tls
  Scenario: Grocy's own login page under a base path points to 4.7.0
    Given the proxy answers every "GET" with a redirect to {address}/login
    Then doctor's api_reached check fails, advising "Grocy 4.7.0, which takes no key under a base path"

  Scenario: The one redirect after an upgrade is explained as that
    Given the proxy answers every "GET" with a redirect to {address}/
    Then doctor's api_reached check fails, advising "brings the database up to date"

  Scenario: A read outlasts the redirect that comes when two base URLs take turns
    Given the proxy answers the next "GET /objects/stock" with a redirect to {address}/
    When I search the stock for Eggs
    Then the answer lists 4 Eggs
    Given the proxy answers every "GET" with a redirect to {address}/
    When I search the stock for Eggs
    Then it is refused with REDIRECT_REFUSED, saying "Home Assistant's add-on"

  Scenario: A read waits for a rate limiter, and a write is not sent again
    Given the proxy answers the next "GET /objects/stock" with a 429
    When I search the stock for Eggs
    Then the answer lists 4 Eggs
    Given the proxy answers the next "POST /stock" with a 429
    When I buy 1 Pesto
    Then the answer shows:
      | code | changed | message       |
      | BUSY | no      | …rate limiter |
    And it sent 1 write
    And Grocy has 0 Pesto

  Scenario: A setting that keeps Grocy from running is named
    Given the proxy answers every "GET" with a complaint about AUTH_CLASS
    Then doctor's api_reached check fails, advising "the AUTH_CLASS in its config file is the old one"

  Scenario: A user with only STOCK books, and hears what was not kept
    Given the key's user may only do what STOCK allows
    When I buy 1 Butter for 2 in all, labelled "BTR 250", ticking it off
    Then it is done
    And it warns "lacks the permission to tick off"
    And Grocy has 2 Butter
    And Butter is still to buy
    When I buy 6 bottles of 2000000000060 for 3 in all
    Then it is done
    And Grocy has 10 Lemonade
    When I cook the planned Fresh pesto
    Then it is done
    And it warns "mark meal #1 done"
    And it has no meal closed
    And Grocy has 2 Pesto

  Scenario: A user with only STOCK books a shelf life that the product cannot keep
    Given I have set the shelf life of the product "Pesto" to 0
    And the key's user may only do what STOCK allows
    When the agent calls stock_add with {"product": "Pesto", "amount": 1, "shelf_life_days": 9}
    Then it is done
    And it warns "lacks the permission to keep the details of Pesto"
    And Pesto is stocked as:
      | amount | best before |
      | 1      | {today+9}   |

  Scenario: A user with only STOCK books by a size that cannot be kept, and cannot list
    Given the key's user may only do what STOCK allows
    When the agent calls stock_consume with {"product": "Pasta", "amount": 2, "unit": "cup", "each": "100 g", "to_list": true}
    Then it is done
    And it warns "list Pasta"
    And the answer has {"created": null, "items": [{"listed_on": null}]}
    And Grocy has 800 Pasta

  Scenario: A user with only STOCK is told how to freeze something for the first time
    Given the key's user may only do what STOCK allows
    When the agent calls stock_move with {"product": "Butter", "all": true, "to_location": "Freezer", "shelf_life_days": 90}
    Then the answer has {"code": "FORBIDDEN", "changed": false, "message": "…With due in place of shelf_life_days"}
    When the agent calls stock_move with {"product": "Butter", "all": true, "to_location": "Freezer", "due": "+90d"}
    Then it is done
    And Butter is stocked as:
      | amount | location | best before |
      | 1      | Freezer  | {today+90}  |

  @live @nginx
  Scenario: The overview gets through a limiter of ten requests a second
    Given nginx is in front, with a limiter
    And the profile has {"api_base": "{address}/api", "certificate_sha256": "{sha256}"}
    When I buy 1 Pesto
    And the agent calls overview
    Then the answer has {"code": null}

  Scenario: A pending migration shows on a release that came later
    Given the proxy answers every "/system/info" with {"grocy_version": {"Version": "4.7.1"}, "db_version": 255}
    Then doctor's migration check fails, advising "start page in a browser"

  Scenario: Setup refuses Grocy 3
    Given the proxy answers every "/system/info" with {"grocy_version": {"Version": "3.3.2"}}
    When I run `setup` at a terminal and answer:
      | it shows           | I type |
      | I checked          | Enter  |
      | Grocy's address    | Enter  |
      | Keep the API key   | Enter  |
      | Grocy 3 is too old |        |
      | What now           | Esc    |
    Then it exits with 130
    And the wallet was never asked to CreateItem or SetSecret

  @ssh @hermes
  Scenario: Hermes with no wallet books over SSH, and the same again in its next turn
    Given Hermes is on another machine, starts the server over SSH, and has a model that will call:
      | tool      | arguments                                      |
      | stock_add | {"items": [{"product": "Pesto", "amount": 1}]} |
    And the model is slower than a ping
    When Hermes takes a turn
    Then the model was offered 34 tools, and was told in turn:
      | "status":"done" |
    And Grocy has 1 Pesto
    When Hermes takes a turn
    Then Grocy has 2 Pesto

  @ssh @hermes
  Scenario Outline: A link that breaks in mid-write does not book twice
    Given Hermes is on another machine, starts the server over SSH, and has a model that will call:
      | tool      | arguments                                      |
      | stock_add | {"items": [{"product": "Pesto", "amount": 1}]} |
      | stock_add | {"items": [{"product": "Pesto", "amount": 1}]} |
    When Hermes takes a turn, and the link <breaks> while Grocy handles "POST /stock"
    Then the model was offered 34 tools, and was told in turn:
      | Connection closed     |
      | UNKNOWN_WRITE_OUTCOME |
    And it sent 1 write
    And Grocy has 1 Pesto

    Examples:
      | breaks    |
      | closes    |
      | goes dead |

  Scenario: Over SSH a repeat is refused for as long as the refusals are lost too
    This host answers no ping, so to the server each reply may have been lost.

    Given the environment has SSH_CONNECTION=192.0.2.1 50000 192.0.2.2 22
    And I have bought 1 Pesto
    When the host sends SIGKILL
    And I buy 1 Pesto
    Then the answer shows:
      | code                  |
      | UNKNOWN_WRITE_OUTCOME |
    When the host sends SIGKILL
    And I buy 1 Pesto
    Then the answer shows:
      | code                  |
      | UNKNOWN_WRITE_OUTCOME |
    And Grocy has 1 Pesto
    When I buy 1 Pesto
    Then Grocy has 2 Pesto

  @ssh @hermes
  Scenario: The SSH key moves files, and does nothing else
    Given "oven.pdf" is a PDF
    And Hermes is on another machine, starts the server over SSH, and has a model that will call:
      | tool     | arguments                                                                                                           |
      | terminal | {"command": "{ssh} hermes-grocy-mcp upload - --name oven.pdf --entity equipment --record Oven < {home}/oven.pdf"} |
      | terminal | {"command": "{ssh} hermes-grocy-mcp download --to - --entity equipment --record Oven > {home}/back.pdf"}           |
      | terminal | {"command": "{ssh} touch {home}/made"}                                                                              |
    When Hermes takes a turn
    Then the model was offered 34 tools, and was told in turn:
      | "status":"done"           |
      | application/pdf           |
      | This SSH key may only run |
    And "back.pdf" is "oven.pdf", byte for byte
    And "made" does not exist
