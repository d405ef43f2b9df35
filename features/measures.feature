@previewed
Feature: Amounts as people say them
  Pounds, spoons and dozens work without being set up, and a doubtful number is not booked in silence.

  Scenario: What each says is kept, and goes with the undo
    When I use 2 cups of Flour, each 125 g
    Then Grocy has 1250 Flour
    And its new things are:
      | name             |
      | Cup              |
      | 1 Cup = 125 Gram |
    When I remember that as the first
    And I use 8 tbsp of Flour
    Then Grocy has 1187.5 Flour
    When I undo the first
    Then it is done
    And there is no unit "Cup"
    And there is no conversion of Flour

  Scenario: Each replaces Grocy's placeholder, and teaches what a pack weighs
    When I buy 2 packs of Saffron, each 0.5 g
    And I buy 1 pack of Butter, each 250 g
    And I use 1 pack of Saffron
    And I use 50 g of Butter
    Then Grocy has 2.5 Saffron
    And Grocy has 1.8 Butter

  Scenario: A barcode that was scanned into an amount is shown, and can be counted away
    Given someone else has bought 4006381333931 of the product #23
    When the agent calls stock_list with {"search": "rice"}
    Then the answer lists 4006381333931 Pack of Rice
    When I count 0 Rice
    Then Grocy has 0 Rice
    And there is no stock entry of Rice

  @live
  Scenario: No household gets a foreign unit
    Then in each of Grocy's languages, things are bought, used and listed in the household's own units
