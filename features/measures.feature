@previewed
Feature: Amounts as people say them
  Pounds, spoons and dozens work without being set up, and a doubtful number is not booked in silence.

  Scenario: Built-in units convert, and then follow the product's conversions
    Given I have bought 1 Olive oil
    When I use these:
      | product   | amount | unit  |
      | Potatoes  | 1      | lb    |
      | Olive oil | 2      | EL    |
      | Sugar     | 8      | oz    |
      | Eggs      | 0.25   | dozen |
      | Lemonade  | 50     | %     |
    Then the answer lists:
      | asked      | amount   |
      | 1 lb       | 0.453592 |
      | 2 EL       | 0.029574 |
      | 8 oz       | 0.226796 |
      | 0.25 dozen | 3        |
      | 50%        | 2        |
    And there is no unit "Pound"

  Scenario: A refusal lists the units that work, and shows each
    When I use 1 cup of Flour
    Then it is refused with NO_CONVERSION, saying "These work: Gram, Kilogram, any weight. Or say how much one cup is, with each"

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

  Scenario: Beside a conversion, each holds for its line alone
    When I buy 1 pack of Eggs, each 6 pieces
    And I buy 1 pack of Eggs
    Then Grocy has 20 Eggs

  Scenario: Each replaces Grocy's placeholder, and teaches what a pack weighs
    When I buy 2 packs of Saffron, each 0.5 g
    And I buy 1 pack of Butter, each 250 g
    And I use 1 pack of Saffron
    And I use 50 g of Butter
    Then Grocy has 2.5 Saffron
    And Grocy has 1.8 Butter

  Scenario: A unit that Grocy lacks still books by its each
    When I buy 1 tray of Eggs, each 30 pieces
    Then Grocy has 34 Eggs
    And it warns "for this line alone"

  Scenario: An abbreviation of two units means the one that the product has
    Given I have created a unit "Packet"
    When I buy 1 pkg of Eggs
    Then Grocy has 14 Eggs

  Scenario: The pieces of a six-pack are its bottles, but a piece of a pack is not known
    When I buy 1 pack of Cola, each 6 bottles, creating what is missing
    And I use 2 pieces of Cola
    Then Grocy has 4 Cola
    When I buy 1 piece of Cola
    Then it is refused with UNIT_NEEDED, saying "whole Pack"
    When I use 1 piece of Butter
    Then it is refused with NO_CONVERSION

  Scenario: A figure that may mean something else is booked with a warning
    When I count 1.5 Flour
    Then it warns "1.5 Kilogram was meant"
    When I buy 1 pack of Pasta, each 2.500 g
    Then it warns "If 2500 was meant"

  Scenario: Two Pasta are not counted as two grams
    When I count 2 Pasta
    Then it is refused with UNIT_NEEDED
    And its candidates are Pack and Gram
    When I use 2 Pasta
    Then it warns "If 2 Pack was meant"

  Scenario: A crate's price is not booked for one bottle
    Given I have created a unit "Crate"
    And I have set up Water in Bottle for the Cellar, bought by the Crate of 12
    And I have bought 1 Water at 0.62 each
    And I have used 1 Water
    When I buy 1 Water for 7.49 in all
    Then it is refused with UNIT_NEEDED, saying "the price of one Crate"
    When I buy 1 Water for 0.89 in all
    Then it is done

  Scenario: A thousand grams with a dot are one gram, with a warning
    When I use 1.000 g of Flour
    Then Grocy has 1499 Flour
    And it warns "If 1000 was meant"

  Scenario: A GS1 string gives the date and the weight
    When I buy 1 "(01)02000000000251(17)301231(3103)000750"
    Then the answer lists:
      | name  | amount | due        |
      | Flour | 750    | 2030-12-31 |
