Feature: Never wrong, never twice
  `just faults` tries every fault at every request of every write tool. These are the stories.

  Scenario: The reply to a purchase is lost
    Given the proxy answers the next "POST /stock" with a dropped reply
    When I buy 2 Mozzarella
    Then the answer has {"status": "error", "code": "UNKNOWN_WRITE_OUTCOME", "changed": "unknown", "operation": "POST /stock/products/24/add", "check_with": "history"}
    And it sent 1 write
    And Grocy has 2 Mozzarella
    And Grocy has one stock_log row with {"product": "Mozzarella"}

  Scenario: A receipt stops at the first failure and tells each line's fate
    Given the proxy answers the second "POST /stock" with a 502
    When I book this receipt from the Market:
      | product    | amount |
      | Mozzarella | 1      |
      | Pesto      | 1      |
      | Rice       | 1      |
    Then the answer has {"changed": "unknown", "undo": "stock:27", "items": [{"item": 1, "fate": "done"}, {"item": 2, "fate": "unknown"}, {"item": 3, "fate": "not_tried"}]}
    And Grocy has 1 Mozzarella
    And Grocy has 0 Rice

  Scenario: A failed readback does not turn a booking into an error
    Given the proxy answers the second "GET /objects/stock?" with a 504
    When I buy 2 Mozzarella
    Then the answer has {"status": "done", "verified": false, "items": [{"amount": 2, "in_stock": null}]}
    And it warns "Do not repeat"
    And Grocy has 2 Mozzarella

  Scenario: A change by someone else in mid-call shows as unverified
    Given a call of stock_add with {"items": [{"product": "Eggs", "amount": 1}]} is waiting for Grocy's reply to "POST /stock"
    When someone sends Grocy POST /stock/products/1/consume {"amount": 2}
    And the proxy works again
    Then the waiting call is answered
    And the answer has {"status": "done", "verified": false, "items": [{"in_stock": 3}]}

  Scenario: A Grocy that is down changed nothing
    Given Grocy refuses connections
    When I buy 2 Mozzarella
    Then it is refused with UNREACHABLE

  Scenario Outline: A read that fails gives its code, never an empty list
    Then with <fault> in place of every answer, each of these reads gives <code>:
      | tool          | arguments               |
      | overview      |                         |
      | household     |                         |
      | stock_list    |                         |
      | product_get   | {"product": "Eggs"}     |
      | history       |                         |
      | shopping_list |                         |
      | recipe_list   |                         |
      | recipe_get    | {"recipe": "Pizza"}     |
      | record_list   | {"entity": "locations"} |
      | record_fields |                         |
      | file_read     | {"entity": "equipment", "record": "Oven"} |
      | export        | {"what": "calendar"}    |

    Examples:
      | fault                 | code               |
      | a refused connection  | UNREACHABLE        |
      | a dropped reply       | UNREACHABLE        |
      | a reply cut short     | UNREACHABLE        |
      | a 502                 | UNREACHABLE        |
      | a 504                 | TIMEOUT            |
      | a login page          | INVALID_RESPONSE   |
      | an empty 200          | INVALID_RESPONSE   |
      | a redirect            | REDIRECT_REFUSED   |
      | a 400 after commit    | GROCY_ERROR        |
      | a compressed reply    | INVALID_RESPONSE   |
      | an endless reply      | RESPONSE_TOO_LARGE |
      | an oversized reply    | RESPONSE_TOO_LARGE |
      | a deeply nested reply | INVALID_RESPONSE   |

  Scenario Outline: A download that fails is not passed off as the file
    Given the agent has called file_upload with {"group": "userfiles", "name": "a.pdf", "content_base64": "{pdf}"}
    And the proxy answers every "GET /files" with <fault>
    When the agent calls file_read with {"group": "userfiles", "name": "a.pdf"}
    Then it is refused with <code>

    Examples:
      | fault             | code               |
      | a login page      | INVALID_RESPONSE   |
      | an empty 200      | INVALID_RESPONSE   |
      | a reply cut short | UNREACHABLE        |
      | an endless reply  | RESPONSE_TOO_LARGE |

  Scenario Outline: A write in flight is finished when the host shuts down
    Given a call of stock_add with {"items": [{"product": "Pesto", "amount": 1}, {"product": "Rice", "amount": 1}]} is waiting for Grocy's reply to "POST /stock"
    When the host <stops>
    And the proxy works again
    Then the waiting call is answered
    And it is done
    And the server exits cleanly
    And Grocy has 1 Pesto
    And Grocy has 1 Rice

    Examples:
      | stops                     |
      | closes the server's input |
      | sends SIGTERM             |

  Scenario: SIGTERM calls off a write that is still waiting for its turn
    Given a call of stock_add with {"items": [{"product": "Pesto", "amount": 1}]} is waiting for Grocy's reply to "POST /stock"
    And a call of stock_add with {"items": [{"product": "Rice", "amount": 1}]} is waiting for its turn
    When the host sends SIGTERM
    Then the waiting call is answered
    And it is refused with BUSY, saying "Nothing was written"
    When the proxy works again
    Then the server exits cleanly
    And Grocy has 1 Pesto
    And Grocy has 0 Rice

  Scenario: An idle server stops on SIGTERM
    Given the server lists 33 tools
    When the host sends SIGTERM
    Then the server exits cleanly

  Scenario: A call that is cancelled before its write writes nothing
    Given a call of stock_add with {"items": [{"product": "Pesto", "amount": 1}]} is waiting for Grocy's reply to "GET /objects/stock"
    When the host cancels it
    And the proxy works again
    And I buy 1 Rice
    Then Grocy has 0 Pesto

  Scenario Outline: A call that was cut off in mid-write is not sent again
    Given a call of stock_add with {"items": [{"product": "Pesto", "amount": 1}]} is waiting for Grocy's reply to "POST /stock"
    When the host <cuts it off>
    And the proxy works again
    And the host sends the same call again
    Then the answer has {"code": "UNKNOWN_WRITE_OUTCOME", "changed": "unknown"}
    And nothing was written
    And Grocy has 1 Pesto
    When the host sends the same call again
    Then it is done
    And Grocy has 2 Pesto

    Examples:
      | cuts it off   |
      | cancels it    |
      | sends SIGKILL |

  @live
  Scenario: Two servers never lose an update
    Given I have bought 250 Rice
    When 200 calls of stock_consume with {"items": [{"product": "Rice", "amount": 1}]} are sent at once through 2 servers, and all are done
    Then Grocy has 50 Rice

  @live
  Scenario: A thousand random bookings keep the books right
    Then after 1000 random stock calls and undos from seed 20261225, Grocy agrees with a decimal ledger
