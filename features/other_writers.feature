Feature: Somebody else books at the same moment
  Grocy has no revisions, so another client can come between a check and its write. The answer then says so.

  Scenario: A like purchase that Grocy's undo would destroy is put back
    Given I have bought 2 Mozzarella
    And someone else buys 3 of the product #24 just before the next "/undo"
    When I undo that
    Then its verified is no
    And it warns "Somebody else booked Mozzarella"
    And Grocy has 3 Mozzarella
    When I look at the history of Mozzarella, totalled by product
    Then the answer lists:
      | bought |
      | 3      |

  Scenario: A use that a correction would overwrite is kept
    Given I have bought 4 Mozzarella at 1 each
    And I have bought 3 Mozzarella at 1 each
    And someone else uses 1 of the product #24 just before the next "PUT /stock/entry"
    When I undo that
    Then its verified is no
    And Grocy has 3 Mozzarella

  Scenario: A purchase of a tare product after another's use is not verified
    Given someone else uses 200 of the product #4 just before the next "/add"
    When I buy 250 Coffee beans
    Then its verified is no
    And it warns "Grocy booked 450 where 250 was meant"
    When I undo that
    Then Grocy has 1800 Coffee beans

  Scenario: A count after another's use is not verified
    Given someone else uses 1 of the product #14 just before the next "/inventory"
    When I count 10 Äpfel
    Then its verified is no
    And it warns "Grocy booked 3 where 2 was meant"

  Scenario: An edit that overwrites another's use is not verified
    Given someone else uses 1 of the product #14 just before the next "PUT /stock/entry"
    When I set the price of the stock entry "Äpfel" to 0.4
    Then its verified is no
    And it warns "this edit overwrote it"
