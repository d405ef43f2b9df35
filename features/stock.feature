@previewed
Feature: The pantry
  Buying, using, opening, moving and counting book what was meant, in the right unit.

  Scenario: Packs are booked as pieces, at the price of a piece
    When I buy 2 packs of Eggs at 3.00 each
    Then it is done
    And the answer lists:
      | asked  | amount | unit  | unit price | in stock |
      | 2 Pack | 20     | Piece | 0.3        | 24       |
    And Eggs are stocked as:
      | amount | price | best before | purchase date | location |
      | 4      | 0.25  | {today+10}  | {today-4}     | Fridge   |
      | 20     | 0.3   | {today+21}  | {today}       | Fridge   |

  Scenario: Amounts of a tare product are net
    When I use 600 g of Coffee beans
    Then it is done
    And Grocy has 1400 Coffee beans
    When I buy 500 g of Coffee beans
    Then Grocy has 1900 Coffee beans
    When I count 2100 g of Coffee beans
    Then Grocy has 2100 Coffee beans
    When I count 0 g of Coffee beans
    Then it is done
    And there is no stock entry of Coffee beans

  Scenario: A scale reading includes the container
    When I use 1850 Coffee beans, weighed in the container
    Then Grocy has 1500 Coffee beans
    When I buy 2 kg of Coffee beans, weighed in the container
    Then Grocy has 1650 Coffee beans
    When I use 2400 Coffee beans, weighed in the container
    Then it is refused with INVALID_ARGUMENT, saying "gross reading"

  Scenario: A whole receipt is one call, and one undo takes it back
    Given I note Grocy's stock table
    When I book this receipt from the Corner shop:
      | product         | amount | unit | total price | due   |
      | Eggs            | 2      | pack | 6           |       |
      | Sugar           | 1      |      | 1.1         |       |
      | Flour           | 2.5    | kg   | 2           |       |
      | Coffee beans    | 500    | g    | 9           |       |
      | Pasta           | 3      | pack | 3           |       |
      | Potatoes        | 1,5    | kg   | 2.4         |       |
      | Olive oil       | 750    | ml   | 7.5         |       |
      | Tomato          | 4      |      | 1.6         |       |
      | Sieved tomatoes | 2      |      | 1.8         |       |
      | Milk            | 2      |      | 2.2         | +9d   |
      | Milk            | 2      |      | 2.2         | +9d   |
      | Oat milk        | 1      |      | 2           |       |
      | creme fraiche   | 1      |      | 1.3         |       |
      | apfel           | 6      |      | 3           |       |
      | 豆腐            | 2      |      | 4           |       |
      | Ben's tea       | 1      |      | 3.5         | never |
      | Dark chocolate  | 2      |      | 3           |       |
      | Yoghurt         | 4      |      | 2           |       |
      | Butter          | 2      |      | 5           |       |
      | Bread           | 1      |      | 2.8         |       |
    Then it is done
    And it sent 20 writes
    And there are 20 bookings bought at the Corner shop, not marked undone
    And there is one stock entry of Flour, with an amount of 2500, priced at 0.0008
    And Grocy has 2500 Coffee beans
    And Grocy has 11 Milk
    When I undo that
    Then it is done
    And Grocy's stock table is as it was
    And there are 20 bookings marked undone

  Scenario: A receipt with two bad lines writes nothing and reports both
    Given I note Grocy's stock table
    When I book this receipt from the Market:
      | product         | amount | unit  |
      | Eggs            | 2      | pack  |
      | Sugar           | 1      |       |
      | Flour           | 2.5    | kg    |
      | Caviar          | 1      |       |
      | Pasta           | 3      | pack  |
      | Potatoes        | 2      | kg    |
      | Olive oil       | 1      | l     |
      | Tomato          | 4      |       |
      | Sieved tomatoes | 2      |       |
      | Milk            | 2      |       |
      | Rice            | 2      |       |
      | Oat milk        | 1      |       |
      | Crème fraîche   | 1      |       |
      | Äpfel           | 6      |       |
      | 豆腐            | 2      |       |
      | Yeast           | 1      |       |
      | Dark chocolate  | 2      | litre |
      | Yoghurt         | 4      |       |
      | Butter          | 2      |       |
      | Bread           | 1      |       |
    Then it is refused with NO_CONVERSION
    And it says that nothing changed
    And its problems are:
      | item | code          |
      | 4    | NO_MATCH      |
      | 17   | NO_CONVERSION |
    And Grocy's stock table is as it was

  Scenario: A malformed line does not hide the problems of the others
    When I buy these:
      | product | quantity | amount |
      | Milk    | 1        |        |
      | Caviar  |          | -1     |
      | Milk    |          | 1      |
    Then it is refused with INVALID_ARGUMENT, saying "quantity"
    And its problems are:
      | item | code     | message             |
      | 1    |          |                     |
      | 1    |          | …amount is required |
      | 2    | NO_MATCH |                     |
      | 2    |          | …negative           |

  Scenario: Counting the pantry leaves the fridge alone
    When I count 3 Milk in the Pantry
    Then it is done
    And Grocy has 3 Milk in the Pantry
    And Grocy has 2 Milk in the Fridge
    And there is one booking with an amount of -2, booked as inventory-correction
    When I count 6 Milk in the Pantry
    Then Grocy has 6 Milk in the Pantry
    And Grocy has 2 Milk in the Fridge
    When I count 8 Milk
    Then nothing needed changing
    And nothing was written

  Scenario Outline: Using everything leaves no crumb behind
    Given I have bought 0.1 <unit> of <product>, due +30d
    And I have bought 0.2 <unit> of <product>, due +60d
    When I use <all> <unit> of <product>
    Then it is done
    And there is no stock entry of <product>

    Examples:
      | product      | all    | unit |
      | Olive oil    | 0.3    | l    |
      | Coffee beans | 2000.3 | g    |

  Scenario: Three thirds of a pack are the whole pack
    Given I have declared that for Butter 1 Pack is 3 Piece
    And I have used 1 piece of Butter
    And I have used 1 piece of Butter
    And I have used 1 piece of Butter
    Then there is no stock entry of Butter

  Scenario: Throwing out the expired yoghurt leaves the good pots
    When I throw out all the expired Yoghurt
    Then it is done
    And Yoghurt is stocked as:
      | amount | best before |
      | 9      | {today+12}  |
    And there is one booking of Yoghurt, with an amount of -1, marked spoiled

  Scenario: Grocy's own order cannot spoil an opened pot in place of the expired one
    When I open Yoghurt, out of entry 20
    And I use all the expired Yoghurt
    Then it is done
    And Grocy has 9 Yoghurt
    And there is no stock entry of Yoghurt, best before {today-2}

  Scenario: A barcode stands for its pack
    When I buy these:
      | product         | amount | unit    | unit price |
      | "2000000000060" | 2      | barcode | 4.8        |
      | "2000000000251" | 1      | barcode |            |
    Then it is done
    And there is one stock entry of Lemonade, with an amount of 12, priced at 0.8
    And Grocy has 4000 Flour

  Scenario: Opening shortens the due date of the opened bottle alone
    When I open 1 Milk
    Then it is done
    And the answer shows:
      | due       | opened | in stock |
      | {today+3} | 1      | 7        |
    And there is one stock entry of Milk, marked open, with an amount of 1, best before {today+3}

  Scenario: Freezing reports the new due date
    When I move 1 Bread to the Freezer
    Then it is done
    And the answer shows:
      | from   | to      | due        | due was   |
      | Pantry | Freezer | {today+90} | {today+2} |
    And Grocy has 1 Bread in the Freezer
    And Grocy has 1 Bread in the Pantry

  Scenario: A dry run shows the booking and writes nothing
    When I buy 1 pack of Eggs, as a preview
    Then its status is preview
    And the answer lists:
      | amount | in stock |
      | 10     | 14       |
    And it has no undo
    And nothing was written

  Scenario: A new product gets its real pack size
    When I set up these products:
      | name | stock unit | location | purchase unit | stock units per purchase unit | group  | shelf life days | barcodes             |
      | Teff | g          | Pantry   | Pack          | 500                           | Baking | 200             | just "2000000000500" |
    Then it is done
    And there is one conversion of Teff, from #3, with a factor of 500
    When I buy 2 packs of 2000000000500
    Then Grocy has 1000 Teff
    And each of these is refused:
      | request                                                              | code          | saying           |
      | set up " CREME fraiche" in Pot for the Fridge                        | CONFLICT      | Crème fraîche    |
      | set up Lentils in g for the Pantry, bought by the Pack               | NO_CONVERSION | How many Gram    |
      | set up Cola in Bottle for the Pantry, with the barcode 2000000000060 | CONFLICT      | belongs to Lemon |
