Feature: Never wrong, never twice
  `just faults` tries every fault at every request of every write tool. These are the stories.

  Scenario: The reply to a purchase is lost
    Given the proxy answers the next "POST /stock" with a dropped reply
    When I buy 2 Mozzarella
    Then the answer shows:
      | status | code                  | changed | operation                   | check with |
      | error  | UNKNOWN_WRITE_OUTCOME | unknown | POST /stock/products/24/add | history    |
    And it sent 1 write
    And Grocy has 2 Mozzarella
    And there is one booking of Mozzarella

  Scenario: A receipt stops at the first failure and tells each line's fate
    Given the proxy answers the second "POST /stock" with a 502
    When I book this receipt from the Market:
      | product    | amount |
      | Mozzarella | 1      |
      | Pesto      | 1      |
      | Rice       | 1      |
    Then the answer shows:
      | changed | undo             |
      | unknown | …stock:27;check: |
    And the answer lists:
      | item | fate      |
      | 1    | done      |
      | 2    | unknown   |
      | 3    | not_tried |
    And Grocy has 1 Mozzarella
    And Grocy has 0 Rice

  Scenario: A failed readback does not turn a booking into an error
    Given the proxy answers the second "GET /objects/stock?" with a 504
    When I buy 2 Mozzarella
    Then the answer shows:
      | status | verified |
      | done   | no       |
    And the answer lists:
      | amount | in stock |
      | 2      | none     |
    And it warns "Do not repeat"
    And Grocy has 2 Mozzarella

  Scenario: A change by someone else in mid-call shows as unverified
    Given a request to buy 1 Eggs is waiting for Grocy's reply to "POST /stock"
    When someone else uses 2 of the product #1
    And the proxy works again
    Then the waiting call is answered
    And the answer shows:
      | status | verified |
      | done   | no       |
    And the answer lists:
      | in stock |
      | 3        |

  Scenario: A Grocy that is down changed nothing
    Given Grocy refuses connections
    When I buy 2 Mozzarella
    Then it is refused with UNREACHABLE

  Scenario Outline: A read that fails gives its code, never an empty list
    Then with <fault> in place of every answer, each of these reads gives <code>:
      | request                                |
      | ask for the overview                   |
      | ask about the household                |
      | look at the stock                      |
      | look up Eggs                           |
      | look at the history                    |
      | look at the list                       |
      | ask which recipes there are            |
      | read the recipe Pizza                  |
      | look at all locations                  |
      | ask which kinds of record there are    |
      | fetch the file of the appliance "Oven" |
      | export the calendar                    |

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
    Given I have uploaded {pdf} as "a.pdf" to the user files
    And the proxy answers every "GET /files" with <fault>
    When I fetch "a.pdf" from the user files
    Then it is refused with <code>

    Examples:
      | fault             | code               |
      | a login page      | INVALID_RESPONSE   |
      | an empty 200      | INVALID_RESPONSE   |
      | a reply cut short | UNREACHABLE        |
      | an endless reply  | RESPONSE_TOO_LARGE |

  Scenario Outline: A write in flight is finished when the host shuts down
    Given a request to buy these is waiting for Grocy's reply to "POST /stock":
      | product | amount |
      | Pesto   | 1      |
      | Rice    | 1      |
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
    Given a request to buy 1 Pesto is waiting for Grocy's reply to "POST /stock"
    And a request to buy 1 Rice is waiting for its turn
    When the host sends SIGTERM
    Then the waiting call is answered
    And it is refused with BUSY, saying "Nothing was written"
    When the proxy works again
    Then the server exits cleanly
    And Grocy has 1 Pesto
    And Grocy has 0 Rice

  Scenario: An idle server stops on SIGTERM
    Given the server lists 34 tools
    When the host sends SIGTERM
    Then the server exits cleanly

  Scenario: A call that is cancelled before its write writes nothing
    Given a request to buy 1 Pesto is waiting for Grocy's reply to "GET /objects/stock"
    When the host cancels it
    And the proxy works again
    And I buy 1 Rice
    Then Grocy has 0 Pesto

  Scenario Outline: A call that was cut off in mid-write is not sent again
    Given a request to buy 1 Pesto is waiting for Grocy's reply to "POST /stock"
    When the host <cuts it off>
    And the proxy works again
    And the host sends the same call again
    Then the answer shows:
      | code                  | changed |
      | UNKNOWN_WRITE_OUTCOME | unknown |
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
    Given I have bought 250 packs of Rice
    When 200 requests to use 1 Rice are sent at once through 2 servers, and all are done
    Then Grocy has 50 Rice

  Scenario: An undo that is sent again puts a purchase back on the list once
    Given I have listed 24 Mozzarella
    And I have bought 6 Mozzarella, ticking it off
    And I remember that as the purchase
    And the proxy answers the next "PUT /objects/shopping_list" with a dropped reply
    When I undo the purchase
    And I undo the purchase
    Then Mozzarella is listed as:
      | amount |
      | 24     |

  Scenario: An undo that has lost a reply is finished, and leaves no crumb
    Given I have bought 2 Mozzarella
    And I have bought 3 Mozzarella
    And I remember that as the purchase
    And the proxy answers the next "/add" with a dropped reply
    When I undo the purchase
    And the server is started afresh
    And I undo the purchase
    Then it is done
    And there is one stock entry of Mozzarella
    And Grocy has 2 Mozzarella

  Scenario: With no runtime folder, a call that died part way is still not repeated
    Given the server has no runtime folder, as under a system service
    And a request to buy these is waiting for Grocy's reply to "POST /stock":
      | product | amount |
      | Pesto   | 1      |
      | Rice    | 1      |
    When the host sends SIGKILL
    And the proxy works again
    And the host sends the same call again
    Then the answer shows:
      | code                  | message            |
      | UNKNOWN_WRITE_OUTCOME | …Some of its lines |
    And Grocy has 1 Pesto
    And Grocy has 0 Rice

  @live
  Scenario: A long receipt that stops late tells that first
    Given the proxy answers the 25th "POST /stock" with a 502
    When a batch of 30 lines asks to buy 1 Pesto
    Then the first 2000 characters say "Unknown: item 25. Not tried: items 26 to 30. Done: items 1 to 24."
