@previewed
Feature: New things
  With create_missing, a call makes what it names and Grocy lacks, and its one undo removes that again.

  @live
  Scenario: A first pantry is one call
    Given Grocy is new and empty
    And I have created a location "Pantry"
    And I note the household
    When I count these, keeping 30 days, creating what is missing:
      | product        | amount | unit   | location |
      | Milk           | 1      | gallon | Fridge   |
      | Eggs           | 1.5    | dozen  | Fridge   |
      | Butter         | 1      | lb     | Fridge   |
      | Cheddar        | 8      | oz     | Fridge   |
      | Cream cheese   | 8      | ounces | Fridge   |
      | Orange juice   | 0.5    | gal    | Fridge   |
      | Half and half  | 1      | quart  | Fridge   |
      | Sour cream     | 1      | pint   | Fridge   |
      | Yogurt         | 6      |        | Fridge   |
      | Bacon          | 12     | oz     | Fridge   |
      | Ham            | 0.5    | pound  | Fridge   |
      | Carrots        | 2      | lbs    | Fridge   |
      | Celery         | 1      | bunch  | Fridge   |
      | Lettuce        | 1      | head   | Fridge   |
      | Apples         | 7      |        | Fridge   |
      | Apple juice    | 64     | fl oz  | Fridge   |
      | Ketchup        | 1      | bottle | Fridge   |
      | Mustard        | 1      | bottle | Fridge   |
      | Pickles        | 1      | jar    | Fridge   |
      | Tortillas      | 1      | dozen  | Fridge   |
      | Ground beef    | 3      | pounds | Freezer  |
      | Chicken thighs | 2.5    | lb     | Freezer  |
      | Salmon         | 12     | oz     | Freezer  |
      | Peas           | 16     | oz     | Freezer  |
      | Corn           | 2      | bags   | Freezer  |
      | Ice cream      | 1.5    | quarts | Freezer  |
      | Waffles        | 2      | dozen  | Freezer  |
      | Blueberries    | 1      | bag    | Freezer  |
      | Flour          | 5      | lb     | Pantry   |
      | Sugar          | 4      | lb     | Pantry   |
      | Brown sugar    | 32     | oz     | Pantry   |
      | Rice           | 10     | pounds | Pantry   |
      | Spaghetti      | 3      | boxes  | Pantry   |
      | Black beans    | 4      | cans   | Pantry   |
      | Chicken broth  | 2      | quarts | Pantry   |
      | Peanut butter  | 18     | oz     | Pantry   |
      | Olive oil      | 25     | fl oz  | Pantry   |
      | Vinegar        | 1      | gallon | Pantry   |
      | Bread          | 2      | loaves | Pantry   |
      | Pears          | 4      |        | Pantry   |
    Then it is done
    And there are 40 products
    And Grocy has 18 Eggs in the Fridge
    And Grocy has 3 Ground beef in the Freezer
    And Grocy has 4 Pears
    And there is one location "Freezer", marked freezer
    And there is one unit "Pound", with a plural of Pounds
    When I undo that
    Then it is done
    And the household is as it was
    And there is no booking

  @live
  Scenario: A receipt from a new store is one call, and its labels are known next time
    Given Grocy is new and empty
    And I note the household
    When I book this receipt from the Save More, keeping 30 days, creating what is missing:
      | product         | amount | unit   | each      | total price | label          |
      | Bananas         | 2.31   | lb     |           | 1.36        | BANANAS        |
      | Gala apples     | 3.02   | lb     |           | 4.5         | APPLE GALA     |
      | Grapes          | 1.8    | lb     |           | 5.38        | RED SDLS GRP   |
      | Milk            | 1      | gallon |           | 3.29        | GV 2% MLK      |
      | Eggs            | 1      | carton | 18 pieces | 4.12        | LG EGGS 18CT   |
      | Butter          | 1      | lb     |           | 4.49        | UNSLT BTR      |
      | Cheddar         | 2      | bags   | 8 oz      | 4.96        | SHRD CHED 8Z   |
      | Yogurt          | 4      |        |           | 3           | GRK YOG PLN    |
      | Bread           | 1      | loaf   |           | 2.5         | WW BREAD       |
      | Bagels          | 1      | bag    | 6         | 3.79        | BAGEL 6CT      |
      | Ground beef     | 1.07   | lb     |           | 5.87        | GRND BF 80/20  |
      | Chicken breasts | 2.6    | lb     |           | 9.07        | BNLS CHKN BRST |
      | Bacon           | 1      | pack   | 12 oz     | 5.29        | BACON 12Z      |
      | Rice            | 1      | bag    | 5 lb      | 4.99        | JASM RICE 5#   |
      | Spaghetti       | 3      | boxes  | 1 lb      | 3.72        | SPAG 16Z       |
      | Marinara        | 2      | jars   |           | 5.58        | MARINARA       |
      | Black beans     | 4      | cans   |           | 3.44        | BLK BEANS      |
      | Cereal          | 1      | box    |           | 4.29        | OAT CRL        |
      | Coffee          | 1      | bag    | 12 oz     | 8.99        | MED RST COF    |
      | Orange juice    | 1      | bottle | 52 fl oz  | 3.98        | OJ NO PULP     |
      | Sparkling water | 1      | case   | 12 cans   | 4.5         | SPKL WTR 12PK  |
      | Onions          | 3      | lb     |           | 2.99        | YLW ONION      |
      | Avocados        | 4      |        |           | 3.96        | AVOCADO        |
      | Paper towels    | 6      | rolls  |           | 9.99        | PPR TWL        |
      | Dish soap       | 1      | bottle |           | 2.79        | DISH SOAP      |
    Then it is done
    And there are 25 bookings bought at the Save More
    And Grocy has 2.31 Bananas
    And Grocy has 16 Cheddar
    And there is one barcode of Eggs, with an amount of 18, bought at the Save More
    When I remember that as the first
    And I book this receipt from the Save More:
      | label         | amount | unit | total price |
      | LG EGGS 18CT  | 2      |      | 8.24        |
      | bananas       | 1.5    | lb   | 0.89        |
      | SPKL WTR 12PK | 2      |      | 9           |
    Then it is done
    And Grocy has 54 Eggs
    And Grocy has 3.81 Bananas
    And Grocy has 36 Sparkling water
    When I undo that
    And I undo the first
    Then it is done
    And the household is as it was
    When I undo the first
    Then it is refused with CONFLICT, saying "undone already"

  @live
  Scenario: What has come into use stays, and a line takes back only its own
    When I buy these, keeping 300 days, creating what is missing:
      | product | amount | unit | location |
      | Honey   | 1      | jar  | Larder   |
      | Jam     | 2      | jars | Larder   |
      | Capers  | 1      | jar  | Larder   |
    And I remember that as the receipt
    And I remember the first item as the honey
    And I undo the honey
    Then it is done
    And its kept records are Jar and Larder
    And there is no product "Honey"
    When I set the minimum of the product "Jam" to 1
    And I undo the receipt
    Then it is done
    And there is no product "Capers"
    And there is one product "Jam"
    And its kept records are Jam, Jar and Larder
    And there is no stock entry of Jam

  Scenario: A label counts its own pack, and is learnt anew for another product
    Given I have bought 1 pack of Eggs, labelled FRL EGG 10
    When I buy 1 Eggs, labelled FRL EGG 10
    Then Grocy has 24 Eggs
    When I buy 10 Eggs, labelled FRL EGG 10
    Then it is refused with UNIT_NEEDED
    When I buy 1 Butter, labelled FRL EGG 10
    Then there is one barcode of Butter
    When I undo that
    Then there is one barcode of Eggs, with an amount of 10

  Scenario: What a recipe made gets its unit, place and days with its first purchase
    When the agent calls recipe_save with {"name": "Mash", "create_missing": true, "ingredients": [{"product": "Swedes", "amount": 4}]}
    When I buy 1 bag of Swedes, each 2.5 kg
    Then it is refused with DETAILS_NEEDED, saying "no place or shelf life"
    When I buy 1 bag of Swedes for the Cellar, each 2.5 kg, keeping 30 days
    Then Grocy has 2.5 Swedes in the Cellar
    When I undo that
    Then it is done
    And Grocy has 0 Swedes
    When I buy 1 bag of Swedes for the Cellar, keeping 30 days
    Then Grocy has 2.5 Swedes in the Cellar
    When I read the recipe Mash
    Then the answer has {"ingredients": {"items": [{"name": "Swedes", "amount_text": "4 Piece"}]}}

  Scenario: A label keeps the size of its own pack
    Given I have bought 1 pack of Eggs, each 6 pieces, labelled ORG EGG 6
    And I have bought 1 kg of Flour, labelled FLOUR 500G
    And I have bought 3 pieces of Tomato, labelled TOMATO CLASS 2
    And I have bought 480 g of Flour, labelled LOOSE FLOUR
    When I book this receipt from the Market:
      | label          | amount | unit |
      | ORG EGG 6      | 2      | pack |
      | FLOUR 500G     | 1      |      |
      | TOMATO CLASS 2 | 3      |      |
    Then the answer lists 12 Eggs, 500 Flour and 3 Tomato
    When I book this receipt from the Market:
      | label       | amount |
      | LOOSE FLOUR | 1      |
    Then it is refused with UNIT_NEEDED, saying "may be packs or pieces"

  Scenario: A label that is an everyday word does not take that word over
    Given I have bought 1 pack of Eggs, labelled EGG
    And I have bought 1 Pesto, labelled SAUCE
    When I use 2 egg
    Then Grocy has 12 Eggs
    When I buy 1 Sauce for the Fridge, as a new product, keeping 9 days
    Then there is one product "Sauce"

  Scenario: A product is set up with a new parent, place and unit
    When I set up Oat cream in ml for the Larder, under the parent Cooking cream, creating what is missing
    Then its new things are Milliliter, Larder and Cooking cream
    And there is one product "Oat cream", with a parent of #31

  Scenario: A label is a stored barcode in whichever form a scanner sends it
    Given Grocy's database was changed by: INSERT INTO product_barcodes (product_id, barcode) VALUES (5, '4006381333931')
    When the agent calls stock_add with {"label": "040000000017", "amount": 1}
    Then the answer lists Ben’s tea
    When the agent calls stock_add with {"product": "Eggs", "label": "(01)04006381333931(17)290315", "amount": 1, "unit": "pack"}
    Then it warns "belongs to Pasta"
    And Grocy has 14 Eggs

  Scenario: A first shelf life also dates the stock that has no date
    Given I have set the "shelf_life_days" of the product "Rice" to 0
    And I have bought 2 Rice, due never, bought {today-5}
    When the agent calls record_update with {"entity": "products", "record": "Rice", "fields": {"shelf_life_days": 30}}
    Then it is done
    And there is one stock entry of Rice, best before {today+25}
    When I undo that
    Then there is one stock entry of Rice, best before 2999-12-31

  Scenario: So does a first shelf life that comes with a purchase
    Given I have set the "shelf_life_days" of the product "Rice" to 0
    And I have bought 2 Rice at 2 each, due never, bought {today-5}
    And I note the stock
    When I buy 1 Rice, keeping 30 days
    Then it is done
    And there is one stock entry of Rice, best before {today+25}
    And there is one stock entry of Rice, best before {today+30}
    When I undo that
    Then the stock is as it was

  Scenario: A minimum in another unit is not lost in a merge unasked
    Given I have set up Spuds in pieces for the Pantry, with a minimum of 4
    When I merge the products "Spuds" into "Potatoes"
    Then it is refused with CHECK_NEEDED, saying "would be lost"
    When I merge the products "Spuds" into "Potatoes" whatever is lost
    Then it is done

  Scenario: A product that was never stocked is merged whatever its unit
    When the agent calls recipe_save with {"name": "Mash", "create_missing": true, "ingredients": [{"product": "Spuds", "amount": 4}]}
    And I merge the products "Spuds" into "Potatoes"
    Then it is done
    When I read the recipe Mash
    Then the answer has {"ingredients": {"items": [{"name": "Potatoes", "amount_text": "4 Piece"}]}}
