@previewed
Feature: Amounts as people say them
  Pounds, spoons and dozens work without being set up, and a doubtful number is not booked in silence.

  Scenario: Built-in units convert, and then follow the product's conversions
    Given I have bought 1 l of Olive oil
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

  Scenario: A bare number of what is weighed is asked about, unless it is many grams
    Then each of these is refused:
      | request                                                           | code        | saying         |
      | use 2 Potatoes                                                    | UNIT_NEEDED | in Kilogram    |
      | use 1 Flour                                                       | UNIT_NEEDED | in Gram        |
      | set the minimum of the product "Flour" to 1                       | UNIT_NEEDED | Write the unit |
      | set up Oats in g for the Pantry, with a minimum of 1              | UNIT_NEEDED | min_stock_unit |
      | list 2 Potatoes                                                   | UNIT_NEEDED | in Kilogram    |
      | revise the recipe Omelette, using 2 Potatoes                      | UNIT_NEEDED | in Kilogram    |
      | create a barcode of Flour, with the code "7", with an amount of 1 | UNIT_NEEDED | in Gram        |
    When I count 2 Pasta
    Then it is refused with UNIT_NEEDED
    And its candidates are Pack and Gram
    When I use 25 Pasta
    And I count 0 Potatoes
    Then Grocy has 975 Pasta
    And Grocy has 0 Potatoes

  Scenario: An amount may hold its unit, and a price its currency
    When I buy these:
      | product | amount  | unit price | total price |
      | Flour   | 2 kg    | $1.50      |             |
      | Eggs    | 2 packs |            | 6 USD       |
    Then the answer lists:
      | amount | unit price |
      | 2000   | 0.0015     |
      | 20     | 0.3        |
    When I set up Oats in g for the Pantry, bought by the Pack of 500, with a minimum of "2 packs"
    Then there is one product "Oats", with a minimum of 1000
    And each of these is refused:
      | request                        | code             | saying          |
      | use 2kg g of Flour             | INVALID_ARGUMENT | Give one unit   |
      | buy 1 Milk for "3,49 €" in all | INVALID_ARGUMENT | currency is USD |
      | buy 6 Eggs at 2.29 each        | UNIT_NEEDED      | per Pack or per |

  Scenario Outline: A corrected price is that of a pack, as results show it
    Given I have counted 0 Pasta
    And I have bought 2 packs of Pasta
    When I set the price of the stock entry "newest Pasta" to <price>
    Then there is one stock entry of Pasta, with an amount of 1000, with a price of 0.00458
    And the answer has {"record": {"price": 2.29, "price_unit": "Pack"}}

    Examples:
      | price            |
      | 2.29             |
      | "$2.29 per pack" |
      | "4.58/kg"        |

  Scenario: A barcode that was scanned into an amount is shown, and can be counted away
    Given someone else has bought 4006381333931 of the product #23
    When the agent calls stock_list with {"search": "rice"}
    Then the answer lists 4006381333931 Pack of Rice
    When I count 0 Rice
    Then Grocy has 0 Rice
    And there is no stock entry of Rice

  Scenario: A crate's price is not booked for one bottle
    Given I have created a unit "Crate"
    And I have set up Water in Bottle for the Cellar, bought by the Crate of 12
    And I have bought 1 bottle of Water at 0.62 each
    And I have used 1 Water
    When I buy 1 Water for 7.49 in all
    Then it is refused with UNIT_NEEDED, saying "the price of one Crate"
    When I buy 1 Water for 0.89 in all
    Then it is done

  Scenario: A GS1 string gives the date and the weight
    When I buy 1 "(01)02000000000251(17)301231(3103)000750"
    Then the answer lists:
      | name  | amount | due        |
      | Flour | 750    | 2030-12-31 |
