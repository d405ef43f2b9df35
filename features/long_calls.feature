Feature: Calls that take long
  The stop after 240 seconds is tested on a paused clock, in src/mcp/long_calls_test.rs.

  @live
  Scenario: A receipt that took over a minute is not booked again by a repeat
    Given the proxy answers every "POST /stock" with a reply 0.6 seconds late
    When a batch of 100 lines asks to buy 1 Pesto
    Then it is done
    When the proxy works again
    And a batch of 100 lines asks to buy 1 Pesto
    Then the answer shows:
      | code                  | message        |
      | UNKNOWN_WRITE_OUTCOME | …over a minute |
    And nothing was written
    And Grocy has 100 Pesto
    When a batch of 100 lines asks to buy 1 Pesto
    Then it is done
    And Grocy has 200 Pesto

  Scenario Outline: A host that asks for progress hears how far a call is
    Given the host speaks protocol <protocol>
    And the host asks for progress
    And a request to buy these is waiting for Grocy's reply to "POST /stock/products/24":
      | product    | amount |
      | Pesto      | 1      |
      | Mozzarella | 1      |
      | Rice       | 1      |
    Then the host keeps hearing that it is at "Step 2 of 3"
    When the proxy works again
    Then the waiting call is answered
    And it is done

    Examples:
      | protocol   |
      | 2025-11-25 |
      | 2026-07-28 |

  Scenario: A slow read sends progress too
    Given the host asks for progress
    And a request to look at the stock is waiting for Grocy's reply to "GET /objects/stock"
    Then the host keeps hearing that it is at "Reading from Grocy"

  Scenario: The preview of a merge warns of a long journal
    Given Grocy's database was changed by: WITH RECURSIVE rows(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM rows WHERE n < 335) INSERT INTO stock_log (product_id, amount, stock_id, transaction_type, transaction_id, user_id) SELECT 1, -1, 'c' || n, 'consume', 'c' || n, 1 FROM rows
    When I merge the product "Eggs" into "Tomato" whatever is lost, as a preview
    Then it warns "Eggs has over 100 journal rows"
    When I merge the product "Tomato" into "Eggs" whatever is lost, as a preview
    Then its status is preview
    And the answer does not mention "journal rows"

  @live
  Scenario: A merge is waited for beyond 30 seconds
    Given the proxy answers the next "/merge/" with a reply 33 seconds late
    When I merge the product "Dishwasher tabs" into "Tomato" whatever is lost
    Then it is done
    And there is one chore "Run the dishwasher", with the product Tomato

  Scenario: A merge that Grocy does not carry out leaves both products as they were
    Given I have given products a field "brand" of type text-single-line
    And I have set the "brand" of the product "Dishwasher tabs" to Shine
    And the proxy answers the next "/merge/" with an empty 200
    When I merge the product "Dishwasher tabs" into "Tomato" whatever is lost
    Then the answer shows:
      | code                  | message                     |
      | UNKNOWN_WRITE_OUTCOME | …Grocy merges all or nothing |
    And the answer lists:
      | name                                           | fate    |
      | …point the chore Run the dishwasher at Tomato | unknown |
    And it sent 1 write
    And there is one chore "Run the dishwasher", with the product Dishwasher tabs

  Scenario: A merge that fails names the conversion that had to go first
    Given the proxy answers the next "/merge/" with an empty 200
    When I copy the product "Eggs" as "Quail eggs"
    And I merge the product "Quail eggs" into "Eggs"
    Then the answer shows:
      | message                  |
      | …put back any conversion |
    And the answer lists:
      | name                                                   |
      | …delete the conversion 1 Pack = 10 Piece of Quail eggs |
    When I undo that
    Then it is done
    And there is one conversion of Quail eggs, from #3, with a factor of 10

  Scenario: A merge whose reply is lost is looked up and finished
    Given the proxy answers the next "/merge/" with a 504
    When I merge the product "Dishwasher tabs" into "Tomato" whatever is lost
    Then it is done
    And Grocy has 16 Tomato
    And there is one chore "Run the dishwasher", with the product Tomato
