Feature: The pantry
  Buying, using, opening, moving and counting book what was meant, in the right unit.

  Scenario: Packs are booked as pieces, at the price of a piece
    When I buy 2 packs of Eggs at 3.00 each
    Then it is done
    And the answer has {"items": [{"asked": "2 Pack", "amount": 20, "unit": "Piece", "unit_price": 0.3, "in_stock": 24}]}
    And Grocy's stock rows with {"product": "Eggs"} are:
      | amount | price | best_before_date | purchased_date | location |
      | 4      | 0.25  | {today+10}       | {today-4}      | Fridge   |
      | 20     | 0.3   | {today+21}       | {today}        | Fridge   |

  Scenario Outline: An amount is converted to the stock unit
    When I <verb> <amount> <unit> of <product>
    Then it is done
    And Grocy has <left> <product>

    Examples:
      | verb | amount | unit  | product   | left |
      | use  | 250    | g     | Sugar     | 1.75 |
      | use  | 0.5    | kg    | Sugar     | 1.5  |
      | buy  | 2      | kg    | Flour     | 3500 |
      | use  | 500    | grams | Potatoes  | 2.5  |
      | buy  | 750    | ml    | Olive oil | 0.75 |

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
    And Grocy has no stock rows with {"product": "Coffee beans"}

  Scenario: A scale reading includes the container
    When the agent calls stock_consume with {"items": [{"product": "Coffee beans", "amount": 1850, "gross": true}]}
    Then Grocy has 1500 Coffee beans
    When the agent calls stock_add with {"items": [{"product": "Coffee beans", "amount": 2, "unit": "kg", "gross": true}]}
    Then Grocy has 1650 Coffee beans
    When the agent calls stock_consume with {"items": [{"product": "Coffee beans", "amount": 2400, "gross": true}]}
    Then it is refused with INVALID_ARGUMENT, saying "gross reading"

  Scenario: A name that is only similar writes nothing and offers both products
    When I use 2 tomatoes
    Then it is refused with NO_MATCH
    And its candidates are named Tomato, Sieved tomatoes
    And Grocy has 6 Tomato
    And Grocy has 2 Sieved tomatoes

  Scenario: A whole receipt is one call, and one undo takes it back
    Given I note Grocy's stock table
    When I book this receipt from the Corner shop:
      | product         | amount | unit | total_price | due   |
      | Eggs            | 2      | pack | 6           |       |
      | Sugar           | 1      |      | 1.1         |       |
      | Flour           | 2.5    | kg   | 2           |       |
      | Coffee beans    | 500    | g    | 9           |       |
      | Pasta           | 3      | pack | 3           |       |
      | Potatoes        | 1,5    |      | 2.4         |       |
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
    And Grocy has 20 stock_log rows with {"store": "Corner shop", "undone": 0}
    And Grocy has one stock row with {"product": "Flour", "amount": 2500, "price": 0.0008}
    And Grocy has 2500 Coffee beans
    And Grocy has 11 Milk
    When I undo that
    Then it is done
    And Grocy's stock table is as it was
    And Grocy has 20 stock_log rows with {"undone": 1}

  Scenario: A receipt with two bad lines writes nothing and reports both
    Given I note Grocy's stock table
    When I book this receipt from the Market:
      | product         | amount | unit  |
      | Eggs            | 2      | pack  |
      | Sugar           | 1      |       |
      | Flour           | 2.5    | kg    |
      | Caviar          | 1      |       |
      | Pasta           | 3      | pack  |
      | Potatoes        | 2      |       |
      | Olive oil       | 1      |       |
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
    And the answer has {"changed": false, "problems": [{"item": 4, "code": "NO_MATCH"}, {"item": 17, "code": "NO_CONVERSION"}]}
    And Grocy's stock table is as it was

  Scenario: A malformed line does not hide the problems of the others
    When the agent calls stock_add with {"items": [{"product": "Milk", "quantity": 1}, {"product": "Caviar", "amount": -1}, {"product": "Milk", "amount": 1}]}
    Then it is refused with INVALID_ARGUMENT
    And the answer has {"problems": [{"item": 1, "message": "…quantity"}, {"item": 1, "message": "…amount is required"}, {"item": 2, "code": "NO_MATCH"}, {"item": 2, "message": "…negative"}]}

  Scenario: More than a location holds is refused
    When I use 4 Milk from the Fridge
    Then it is refused with INSUFFICIENT_STOCK, saying "2 Bottle in Fridge"
    And Grocy has 2 Milk in the Fridge
    And Grocy has 5 Milk in the Pantry

  Scenario: Two lines of one product draw on the same stock
    When the agent calls stock_consume with {"items": [{"product": "Eggs", "amount": 3}, {"product": "Eggs", "amount": 2}]}
    Then it is refused with INSUFFICIENT_STOCK, saying "Item 2"

  Scenario: Counting the pantry leaves the fridge alone
    When I count 3 Milk in the Pantry
    Then it is done
    And Grocy has 3 Milk in the Pantry
    And Grocy has 2 Milk in the Fridge
    And Grocy has one stock_log row with {"transaction_type": "inventory-correction", "amount": -2}
    When I count 6 Milk in the Pantry
    Then Grocy has 6 Milk in the Pantry
    And Grocy has 2 Milk in the Fridge
    When I count 8 Milk
    Then the answer has {"status": "done", "changed": false}
    And nothing was written

  Scenario Outline: Using everything leaves no crumb behind
    Given I have bought 0.1 <product>, due +30d
    And I have bought 0.2 <product>, due +60d
    When I use <all> <product>
    Then it is done
    And Grocy has no stock rows with {"product": "<product>"}

    Examples:
      | product      | all    |
      | Olive oil    | 0.3    |
      | Coffee beans | 2000.3 |

  Scenario: Three thirds of a pack are the whole pack
    Given a quantity_unit_conversions record {"product_id": "Butter", "from_qu_id": "Pack", "to_qu_id": "Piece", "factor": 3}
    And I have used 1 piece of Butter
    And I have used 1 piece of Butter
    And I have used 1 piece of Butter
    Then Grocy has no stock rows with {"product": "Butter"}

  Scenario: Throwing out the expired yoghurt leaves the good pots
    When the agent calls stock_consume with {"items": [{"product": "Yoghurt", "all": true, "only": "expired", "spoiled": true}]}
    Then it is done
    And Grocy's stock rows with {"product": "Yoghurt"} are:
      | amount | best_before_date |
      | 9      | {today+12}       |
    And Grocy has one stock_log row with {"product": "Yoghurt", "amount": -1, "spoiled": 1}

  Scenario: Grocy's own order cannot spoil an opened pot in place of the expired one
    When the agent calls stock_open with {"product": "Yoghurt", "entry": 20}
    And the agent calls stock_consume with {"items": [{"product": "Yoghurt", "all": true, "only": "expired"}]}
    Then it is done
    And Grocy has 9 Yoghurt
    And Grocy has no stock rows with {"product": "Yoghurt", "best_before_date": "{today-2}"}

  Scenario: What cannot be right is refused with its cause
    Given I note Grocy's stock table
    Then each of these calls answers as shown:
      | tool          | arguments                                                                      | code               | saying                       |
      | stock_consume | {"items": [{"product": "Eggs", "amount": 100, "unit": "g"}]}                   | NO_CONVERSION      | no conversion from Gram      |
      | stock_add     | {"items": [{"product": "Saffron", "amount": 1, "unit": "pack"}]}               | NO_CONVERSION      | placeholder                  |
      | stock_add     | {"items": [{"product": "Milk", "amount": -2}]}                                 | INVALID_ARGUMENT   | negative                     |
      | stock_move    | {"product": "Bread", "amount": -2, "to_location": "Freezer"}                   | INVALID_ARGUMENT   | negative                     |
      | stock_add     | {"items": [{"product": "Milk", "amount": 1, "due": "2027-02-30"}]}             | INVALID_ARGUMENT   | not a day in the calendar    |
      | stock_add     | {"items": [{"product": "Pasta", "amount": 2}]}                                 | UNIT_NEEDED        | bought by the Pack           |
      | stock_add     | {"items": [{"product": "2000000000060", "amount": 1}]}                         | UNIT_NEEDED        | pack of 6 Bottle             |
      | stock_add     | {"items": [{"product": "Chocolate", "amount": 1}]}                             | INVALID_ARGUMENT   | no stock of its own          |
      | stock_add     | {"items": [{"product": "Old cereal", "amount": 1}]}                            | CONFLICT           | inactive                     |
      | stock_add     | {"items": [{"product": "#999", "amount": 1}]}                                  | NOT_FOUND          | no product #999              |
      | stock_add     | {"items": [{"product": "Milk", "amount": 2, "unit_price": 1, "total_price": 5}]} | INVALID_ARGUMENT | total_price                  |
      | stock_add     | {"items": [{"product": "Milk", "amount": 1}], "purchased": "tomorrow"}         | INVALID_ARGUMENT   | future                       |
      | stock_consume | {"items": [{"product": "Milk", "amount": 1, "entry": "1"}]}                    | NOT_FOUND          | no such stock entry          |
      | stock_consume | {"items": [{"product": "Milk", "amount": 3, "entry": "10"}]}                   | INSUFFICIENT_STOCK | in that entry                |
      | stock_consume | {"items": [{"product": "Milk"}]}                                               | INVALID_ARGUMENT   | amount or all                |
      | stock_open    | {"product": "Coffee beans"}                                                    | INVALID_ARGUMENT   | tare weight                  |
      | stock_move    | {"product": "Milk", "amount": 1, "to_location": "Cellar"}                      | AMBIGUOUS_NAME     | from_location                |
    And Grocy's stock table is as it was

  Scenario: A 1:1 factor that could be true is used, with a warning
    Given someone sends Grocy PUT /objects/products/9 {"qu_id_purchase": 3}
    And Grocy's database was changed by: INSERT INTO quantity_unit_conversions (product_id, from_qu_id, to_qu_id, factor) SELECT 9, 3, 2, 1 WHERE NOT EXISTS (SELECT 1 FROM quantity_unit_conversions WHERE product_id = 9)
    When I buy 1 pack of Tomato
    Then it warns "may be its placeholder"
    And Grocy has 7 Tomato

  Scenario: A barcode stands for its pack
    When the agent calls stock_add with {"items": [{"product": "2000000000060", "amount": 2, "unit": "barcode", "unit_price": 4.8}, {"product": "2000000000251", "amount": 1, "unit": "barcode"}]}
    Then it is done
    And Grocy has one stock row with {"product": "Lemonade", "amount": 12, "price": 0.8}
    And Grocy has 4000 Flour

  Scenario Outline: With no due date, the shelf life decides
    When I buy 1 <product> for the <location>
    Then Grocy has one stock row with {"product": "<product>", "purchased_date": "{today}", "best_before_date": "<due>"}

    Examples:
      | product | location | due        |
      | Bread   | Pantry   | {today+4}  |
      | Bread   | Freezer  | {today+90} |
      | Butter  | Freezer  | {today+30} |

  Scenario: A product with no shelf life is not due today
    When I buy 1 Rice
    Then it warns "no shelf life"
    And Grocy has one stock row with {"product": "Rice", "best_before_date": "2999-12-31"}

  Scenario: Children stand in for their parent only when asked to
    When I use 4 Chocolate
    Then it is refused with INSUFFICIENT_STOCK, saying "substitute"
    When the agent calls stock_consume with {"items": [{"product": "Chocolate", "amount": 4, "substitute": true}]}
    Then it is done
    And Grocy has 0 Dark chocolate
    And Grocy has 1 White chocolate

  Scenario: Opening shortens the due date of the opened bottle alone
    When I open 1 Milk
    Then it is done
    And the answer has {"due": "{today+3}", "opened": 1, "in_stock": 7}
    And Grocy has one stock row with {"product": "Milk", "open": 1, "amount": 1, "best_before_date": "{today+3}"}

  Scenario: Opening something that is weighed opens a pack of it
    When the agent calls stock_open with {"product": "Pasta"}
    Then Grocy has one stock row with {"product": "Pasta", "open": 1, "amount": 500}

  Scenario: Freezing reports the new due date
    When I move 1 Bread to the Freezer
    Then it is done
    And the answer has {"from": "Pantry", "to": "Freezer", "due": "{today+90}", "due_was": "{today+2}"}
    And Grocy has 1 Bread in the Freezer
    And Grocy has 1 Bread in the Pantry

  Scenario: A dry run shows the booking and writes nothing
    When the agent calls stock_add with {"items": [{"product": "Eggs", "amount": 1, "unit": "pack"}], "dry_run": true}
    Then the answer has {"status": "preview", "items": [{"amount": 10, "in_stock": 14}], "undo": null}
    And nothing was written

  Scenario: A new product gets its real pack size
    When the agent calls product_create with {"items": [{"name": "Oats", "stock_unit": "g", "location": "Pantry", "purchase_unit": "Pack", "stock_units_per_purchase_unit": 500, "group": "Baking", "shelf_life_days": 200, "barcodes": ["2000000000500"]}]}
    Then it is done
    And Grocy has one quantity_unit_conversions row with {"product": "Oats", "from_qu_id": 3, "factor": 500}
    When I buy 2 packs of 2000000000500
    Then Grocy has 1000 Oats
    And each of these calls answers as shown:
      | tool           | arguments                                                                                              | code          | saying           |
      | product_create | {"items": [{"name": " CREME fraiche", "stock_unit": "Pot", "location": "Fridge"}]}                     | CONFLICT      | Crème fraîche    |
      | product_create | {"items": [{"name": "Lentils", "stock_unit": "g", "purchase_unit": "Pack", "location": "Pantry"}]}     | NO_CONVERSION | How many Gram    |
      | product_create | {"items": [{"name": "Cola", "stock_unit": "Bottle", "location": "Pantry", "barcodes": 2000000000060}]} | CONFLICT      | belongs to Lemon |

  Scenario: A product's own pack size beats the general one, in whichever multiple each is written
    Given a quantity_units record {"name": "Millilitre"}
    And a quantity_unit_conversions record {"from_qu_id": "Bottle", "to_qu_id": "Litre", "factor": 0.75}
    And a quantity_unit_conversions record {"product_id": "Olive oil", "from_qu_id": "Bottle", "to_qu_id": "Millilitre", "factor": 250}
    When the agent calls stock_add with {"items": [{"product": "Olive oil", "amount": 2, "unit": "bottles"}]}
    Then it is done
    And Grocy has 0.5 Olive oil
