@previewed
Feature: Records of every kind

  Scenario Outline: A record is created, read, changed and deleted
    Given I have created a custom entity "plants"
    And I have given plants a field "name" of type text-single-line
    When I create a <kind> <given>
    Then it is done
    And Grocy holds the <kind> #{id} <stored>
    When I look at the <kind> "#{id}"
    Then I see it <shown>
    When I change the <kind> "#{id}" to:
      | <field>     |
      | <new value> |
    Then it is done
    And Grocy holds the <kind> #{id} <then stored>
    When I remove the <kind> "#{id}"
    Then it is done
    And there is no <kind> with the id {id}

    Examples: The pantry
      | kind          | given                                                             | stored                                  | shown                 | field       | new value     | then stored                          |
      | product       | "Salt", kept in the Pantry, stocked in g                          | kept in #3, bought by #4                | stocked in Gram       | minimum     | 0.5 kg        | with a minimum of 500                |
      | barcode       | with the code 0012, of Eggs, with an amount of 1, written in Pack | with the code 0012, with an amount of 1 | with the product Eggs | amount      | 2 packs       | with an amount of 2, written in #3   |
      | product group | "Drinks"                                                          | named Drinks                            | marked active         | active      | "false"       | not marked active                    |
      | location      | "Chest", marked as a freezer                                      | marked as a freezer                     | marked as a freezer   | name        | Big chest     | named Big chest, marked as a freezer |
      | store         | "Bakery"                                                          | named Bakery                            | named Bakery          | description | By the bridge | described as "By the bridge"         |
      | unit          | "Jar"                                                             | named Jar                               | named Jar             | plural      | Jars          | with the plural Jars                 |
      | conversion    | from Bottle, to l, with a factor of 0.5, of Milk                  | with a factor of 0.5, of #11            | to Litre              | factor      | 3/4           | with a factor of 0.75                |

    Examples: Shopping and cooking
      | kind            | given                                                                   | stored                                    | shown                                   | field      | new value | then stored                               |
      | shopping list   | "Party", described as "Fish & chips"                                    | described as "<p>Fish &#38; chips</p>"    | described as "Fish & chips"             | name       | Feast     | named Feast                               |
      | list item       | of Flour, with an amount of 2, written in kg                            | with an amount of 2000, on the #1 list    | with an amount of 2000, counted in Gram | amount     | 0.5 kg    | with an amount of 500, written in #5      |
      | recipe          | "Soup", written for 4                                                   | written for 4, with the type normal       | written for 4                           | product    | Pesto     | with the product #27                      |
      | ingredient      | for the recipe Omelette, with the product Sugar, with an amount of 10 g | with an amount of 0.01, written in #4     | with an amount of 0.01, counted in Pack | rounded up | yes       | marked rounded up, with an amount of 0.01 |
      | included recipe | for the recipe Pizza, bringing in Fresh pesto                           | bringing in #5                            | serving 2                               | servings   | 3         | serving 3                                 |
      | planned meal    | planned for tomorrow, with the note Picnic                              | planned for {today+1}, with the type note | with the note Picnic, without a section | section    | Lunch     | in the section #1                         |
      | meal section    | "Tea", at 16:00:00                                                      | at 16:00                                  | at 16:00                                | position   | 3         | with the position 3                       |

    Examples: Around the house
      | kind          | given                             | stored             | shown               | field           | new value | then stored                 |
      | chore         | "Dust"                            | repeating manually | repeating manually  | schedule        | daily     | repeating daily             |
      | task          | "Paint", due +1w, assigned to Ben | due {today+7}      | assigned to Ben     | category        | House     | in the category #1          |
      | task category | "Garden"                          | named Garden       | named Garden        | name            | Yard      | named Yard                  |
      | battery       | "Torch", used in the Cellar       | used in the Cellar | without a next date | charge interval | 30        | charged every 30 days       |
      | appliance     | "Mixer"                           | named Mixer        | named Mixer         | description     | 600 W     | described as "<p>600 W</p>" |

    Examples: The household's own kinds
      | kind          | given                                                       | stored                     | shown          | field   | new value | then stored                |
      | custom entity | "books"                                                     | with the caption books     | named books    | caption | Our books | with the caption Our books |
      | user field    | for all stores, named phone, with the type text-single-line | for all shopping_locations | for all stores | name    | telephone | named telephone            |
      | plant         | "Fern"                                                      | named Fern                 | named Fern     | name    | Ivy       | named Ivy                  |

  Scenario: Changing only an entry's amount keeps everything else
    When I set the amount of the stock entry "Eggs" to 3
    Then it is done
    And Eggs are stocked as:
      | amount | best before | purchase date | price | location | store  | note       | open |
      | 3      | {today+10}  | {today-4}     | 0.25  | Fridge   | Market | free range | no   |

  Scenario: A field is cleared, and the others stay
    When I clear just the due date of the task "Call the plumber"
    Then it is done
    And there is one task "Call the plumber", without a due date, in the category #1, assigned to Ben

  Scenario: Changing the stock unit from kilograms to grams converts the minimum too
    Given I have created an ingredient for the recipe Omelette:
      | product  | amount | unit  | any will do |
      | Potatoes | 2      | Piece | yes         |
    When I set the stock unit of the product "Potatoes" to g
    Then it is done
    And there is one product "Potatoes", stocked in Gram, with a minimum of 2000
    And there is one stock entry of Potatoes, with an amount of 3000, priced at 0.002
    And there is one ingredient of Potatoes, with an amount of 2

  Scenario Outline: With only a placeholder, the stock unit is not changed
    Given Grocy's database was changed by: INSERT INTO quantity_unit_conversions (product_id, from_qu_id, to_qu_id, factor) VALUES (6, 5, 4, 1)
    When I set the stock unit of the product "<product>" to <unit>
    Then it is refused with NO_CONVERSION, saying "placeholder"
    And Grocy has <amount> <product>

    Examples:
      | product  | unit | amount |
      | Saffron  | Pack | 2      |
      | Potatoes | Gram | 3      |

  Scenario: A product that was never used can take any stock unit
    When I set the stock unit of the product "Rice" to g
    Then it is done
    And there is one product "Rice", stocked in #4, bought by #4
    And there is no conversion of Rice

  Scenario: A merge leaves nothing pointing at the removed product
    When I merge the product "Dishwasher tabs" into "Tomato" whatever is lost
    Then it is done
    And Grocy has 16 Tomato
    And there is one chore "Run the dishwasher", with the product Tomato

  Scenario: A blank product takes over the settings of the one that is merged into it
    Given I have set up Spread in Pack for the Fridge
    And Grocy's database was changed by: UPDATE products SET description = '<p>See <a href="https://example.org">this</a></p>', picture_file_name = 'butter.png' WHERE name = 'Butter'; UPDATE products SET default_best_before_days = 0 WHERE name = 'Spread'
    When I merge the product "Butter" into "Spread"
    Then it is done
    And there is one product "Spread", with a minimum of 3, with the picture "butter.png", described as …example.org

  Scenario: After a change of stock unit, the meal plan needs and a recipe makes what they did
    Given I have declared that for Pesto 1 Pot is 190 Gram
    And I have planned a snack of 1 Pesto for tomorrow
    And I note Grocy's meal_plan table
    When I set the stock unit of the product "Pesto" to Gram
    Then it is done
    Given Grocy's database was changed by: DELETE FROM recipes_pos WHERE recipe_id NOT IN (SELECT id FROM recipes)
    Then there are 2 ingredients of Pesto, with an amount of 190
    When I undo that
    Then it is done
    Given Grocy's database was changed by: DELETE FROM recipes_pos WHERE recipe_id NOT IN (SELECT id FROM recipes)
    Then there are 2 ingredients of Pesto, with an amount of 1
    And there is one recipe "Fresh pesto", written for 2
    And Grocy's meal_plan table is as it was
    When I set the stock unit of the product "Pesto" to Gram
    And I cook Fresh pesto
    Then Grocy has 380 Pesto

  Scenario: A copied product has its source's settings and conversions
    When I copy the product "Eggs" as "Quail eggs"
    Then it is done
    And there is one product "Quail eggs", with a shelf life of 21, in the group #1
    When I buy 1 pack of Quail eggs
    Then Grocy has 10 Quail eggs

  Scenario: A product with stock and history goes only when that is allowed
    When I delete the product "Dishwasher tabs"
    Then it is refused with IN_USE
    And the answer shows:
      | used by stock entries | used by history | used by chores |
      | 1                     | yes             | 1              |
    When I delete the product "Dishwasher tabs" with its dependents
    Then it is done
    And there is no booking of #29
    And there is one chore "Run the dishwasher", without a product, not marked as using stock

  Scenario Outline: A delete leaves no broken reference
    When I delete the <kind> "<name>" with its dependents
    Then it is done
    And there is no <leftover>

    Examples:
      | kind          | name        | leftover                       |
      | product group | Dairy       | product in the group #1        |
      | meal section  | Dinner      | planned meal in the section #2 |
      | product       | Chocolate   | product with the parent #17    |
      | recipe        | Pizza dough | included recipe bringing in #3 |

  Scenario: What Grocy would store unchecked is refused
    Then each of these is refused:
      | request                                                                    | code             | saying            |
      | create a location "fridge "                                                | CONFLICT         | exists already    |
      | create a location described as nameless                                    | INVALID_ARGUMENT | name is required  |
      | create a task "A", with "dew_date" today                                   | INVALID_ARGUMENT | due_date          |
      | create a task "A", due next week                                           | INVALID_ARGUMENT | not a date        |
      | create a task "A", in the category #9                                      | NOT_FOUND        | #9                |
      | create a task "<img src=x onerror=alert(1)>"                               | INVALID_ARGUMENT | looks like HTML   |
      | create a stock entry with an amount of 1                                   | INVALID_ARGUMENT | stock_add         |
      | create a product "A", kept in the Pantry, stocked in g, bought by the Pack | NO_CONVERSION    | product_create    |
      | create a conversion from Pack, to Piece, with a factor of 6, of Eggs       | CONFLICT         | factor 10         |
      | set the id of the location "Cellar" to 500                                 | INVALID_ARGUMENT | no field          |
      | set the parent of the product "Eggs" to Dark chocolate                     | INVALID_ARGUMENT | one level         |
      | set the calories of the product "Eggs" to lots                             | INVALID_ARGUMENT | not a number      |
      | clear the name of the product "Eggs"                                       | INVALID_ARGUMENT | cannot be cleared |
      | set the product of the ingredient "#3" to Eggs                             | INVALID_ARGUMENT | Give amount too   |
      | set the amount of the stock entry "Milk" to 1                              | AMBIGUOUS_NAME   | More than one     |
      | set the amount of the stock entry "#1" to 0                                | INVALID_ARGUMENT | stock_consume     |
      | delete the shopping list "Groceries" with its dependents                   | IN_USE           | list #1           |

  Scenario Outline: Records are filtered by any field
    When I <search>
    Then the answer lists <names>

    Examples:
      | search                                                                               | names              |
      | search the products for APFEL                                                        | Äpfel              |
      | look for products whose name is Ben’s tea                                            | Ben’s tea          |
      | look for products whose product group matches Baking and whose shelf life is over 99 | Flour and Yeast    |
      | look for products whose "active" is no, showing the location                         | Old cereal         |
      | look for tasks whose due date is no later than tomorrow                              | Call the plumber   |
      | look for chores whose next date is tomorrow                                          | Run the dishwasher |

  Scenario: Awkward text survives as a name and as a note
    Given I have created a location "Tom <tom@example.com> & Ben’s 🍵"
    And I have bought 1 Rice for the "Tom <tom@example.com> & Ben’s 🍵", with the note "Tom <tom@example.com> & Ben’s 🍵"
    And I have listed Rice, with the note "Tom <tom@example.com> & Ben’s 🍵"
    When I set the amount of the stock entry "Rice" to 2
    Then there is one stock entry with an amount of 2, kept in "Tom <tom@example.com> & Ben’s 🍵", with the note "Tom <tom@example.com> & Ben’s 🍵"
    When I list Rice, with the note "?a=1&copy=2 a<b &amp;"
    Then it is done
    And there is one list item with the note "Tom <tom@example.com> & Ben’s 🍵"
    And there is one list item with the note "?a=1&copy=2 a<b &amp;"
    When I look up Rice
    Then its entries include:
      | location                         | note                             |
      | Tom <tom@example.com> & Ben’s 🍵 | Tom <tom@example.com> & Ben’s 🍵 |

  Scenario: An amount never changes its meaning on the way into a record
    Given I have created a list item of Pasta, with an amount of 2 pack
    When I copy the list item "Pasta" on the Hardware store list, with an amount of 300 g
    Then there is one list item on the Hardware store list, with an amount of 300
    And each of these is refused:
      | request                                                    | code             | saying             |
      | copy the list item "#3" with an amount of 300              | UNIT_NEEDED      | another unit       |
      | copy the list item "#3" with the product Eggs              | INVALID_ARGUMENT | Give amount too    |
      | copy the product "Potatoes" stocked in g                   | INVALID_ARGUMENT | Copy it first      |
      | create a list item of "2000000000060", with an amount of 2 | UNIT_NEEDED      | pack of 6          |
      | plan a snack of Coffee beans for today                     | UNIT_NEEDED      | no usual pack size       |
      | count 1 grcy:p:11:abc                                      | INVALID_ARGUMENT | one entry          |

  Scenario: A merge asks before a user-field value is lost
    Given I have given products a field "brand" of type text-single-line
    And I have set the "brand" of the product "Milk" to Meadow
    And I have set the "brand" of the product "Oat milk" to Field
    When I merge the product "Oat milk" into "Milk"
    Then it is refused with CHECK_NEEDED, saying "would be lost"
    When I merge the product "Oat milk" into "Milk" whatever is lost
    Then it is done
    And Grocy keeps Meadow as the "brand" of the product #11

  Scenario: An ingredient whose unit is cleared is shown in the stock unit
    When I clear the unit of the ingredient "#3"
    Then it is done
    And there is one ingredient with the id 3, with an amount of 400, written in #4

  Scenario: The newest entry is the last purchase, also after an earlier one was split
    Given I have bought 2 Rice at 1 each
    And I have bought 3 Rice at 2 each
    And I have opened Rice
    When I set the price of the stock entry "newest Rice" to 2.50
    Then there is one stock entry of Rice, with an amount of 3, with a price of 2.5

  Scenario: A corrected price that is like the purchase's total asks what it is for
    Given I have bought 1 pack of Pasta at 2.20 each, each 1 kg
    When I set the price of the stock entry "newest Pasta" to "2.00 per pack"
    Then it is refused with CHECK_NEEDED, saying "per 1000 Gram"

  Scenario: The newest purchase is not what a count has found since
    Given I have bought 2 Rice at 2 each, bought -3d
    And I have counted 3 Rice
    When I set the price of the stock entry "newest Rice" to 1.50
    Then it is refused with AMBIGUOUS_NAME, saying "which a count found"

  Scenario: The newest purchase is not what a count has found, also after a refund
    Given I have bought 2 Rice at 2 each, bought -3d
    And I have counted 5 Rice
    When the agent calls stock_consume with {"product": "Rice", "amount": 1, "returned": true}
    And I set the price of the stock entry "newest Rice" to 1.50
    Then it is refused with AMBIGUOUS_NAME, saying "which a count found"

  Scenario: The newest purchase is in doubt just after an older receipt was booked
    Given I have bought 2 Rice at 2 each
    And I have bought 1 Rice at 3 each, bought -3d
    When I set the price of the stock entry "newest Rice" to 2.50
    Then it is refused with AMBIGUOUS_NAME, saying "or the purchase of"

  Scenario: The newest purchase is every line that a receipt has for it
    Given I have bought 1 Rice at 5 each, due +30d
    And I have bought 2 Rice at 5 each, due +60d
    When I set the amount of the stock entry "newest Rice" to 3
    Then it is refused with CHECK_NEEDED, saying "several lines of Rice: 1 and 2 Pack"
    When the agent calls record_update with {"entity": "stock_entries", "record": "newest Rice", "fields": {"price": 4}, "confirmed": true}
    Then Rice is stocked as:
      | amount | price |
      | 1      | 4     |
      | 2      | 4     |

  Scenario: A new amount does not say what was paid
    Given I have bought 2 Rice at 5 each
    When I set the amount of the stock entry "newest Rice" to 3
    Then it is refused with CHECK_NEEDED, saying "15 spent, where it was 10"

  Scenario: The amount of a purchase that was split is not put into one of its parts
    Given I have bought 6 Rice at 1 each
    And I have opened Rice
    When I set the amount of the stock entry "newest Rice" to 4
    Then it is refused with CHECK_NEEDED, saying "split, used or edited"
    When I set the "due" of the stock entry "newest Rice" to +3d
    Then it is refused with CHECK_NEEDED, saying "5 Pack, sealed"

  Scenario: History has a purchase as it was corrected
    Given I have bought 2 Rice at 3 each
    And the agent calls record_update with {"entity": "stock_entries", "record": "newest Rice", "fields": {"store": "Corner shop", "price": "2.5"}}
    When the agent calls history with {"name": "Rice", "action": "bought", "group_by": "call", "limit": 1}
    Then the answer lists:
      | store       | spent |
      | Corner shop | 5     |
    When the agent calls history with {"action": "spoiled", "store": "Corner shop"}
    Then it is refused with INVALID_ARGUMENT, saying "only for purchases"
    When the agent calls history with {"name": "Rice", "store": "Corner shop"}
    Then the answer lists:
      | amount | unit price |
      | 2      | 2.5        |

  Scenario: A corrected price of what was weighed out asks what it is for
    Given I have bought 2.4 kg of Potatoes at 3 each
    When I set the price of the stock entry "newest Potatoes" to 4.80
    Then it is refused with CHECK_NEEDED, saying "Say what the price is for"

  Scenario: The undo of a whole refund brings back a whole amount
    Given I have bought 6 Rice at 1 each
    And I have moved 2 Rice to the Cellar
    And the agent calls stock_consume with {"product": "Rice", "returned": true}
    When I undo that
    And the agent calls record_list with {"entity": "stock_entries", "where": [{"field": "amount", "op": ">=", "value": "4"}, {"field": "product_id", "value": "Rice"}]}
    Then the answer lists:
      | amount |
      | 4      |

  Scenario: What is counted in another place on the day of its purchase may have moved there
    Given I have bought 3 Mozzarella at 4 each
    When the agent calls stock_count with {"product": "Mozzarella", "amount": 2, "location": "Cellar"}
    Then it is refused with CHECK_NEEDED, saying "stock_move"

  Scenario: A refund leaves what a count of that day has found
    Given I have bought 2 Mozzarella at 4 each
    And I have counted 5 Mozzarella
    When the agent calls stock_consume with {"product": "Mozzarella", "returned": true}
    Then Grocy has 3 Mozzarella

  Scenario: A refund is of one purchase, though the day had two
    Given I have bought 2 Rice at 4 each
    And I have bought 1 Rice at 3 each
    When the agent calls stock_consume with {"product": "Rice", "returned": true}
    Then it is refused with AMBIGUOUS_NAME, saying "several prices"
    When the agent calls stock_consume with {"product": "Rice", "entry": "#28", "returned": true}
    Then Grocy has 2 Rice

  Scenario: A refund of one of two asks, if the other was free
    When the agent calls stock_add with {"items": [{"product": "Rice", "amount": 1, "total_price": 3}, {"product": "Rice", "amount": 1, "total_price": 0}]}
    And the agent calls stock_consume with {"product": "Rice", "amount": 1, "returned": true}
    Then it is refused with AMBIGUOUS_NAME, saying "several prices"

  Scenario: The undo of a price asks about what has spoiled at that price
    Given I have bought 4 Rice at 2 each
    And I have set the price of the stock entry "newest Rice" to 3
    And I remember that as the correction
    When I throw out 2 Rice
    And I undo the correction
    Then it is refused with CHECK_NEEDED, saying "has spoiled since"

  Scenario: A receipt that is told late asks about what was counted down since
    Given I have counted 0 Tomato
    When I buy 6 Tomato, bought -3d
    Then it is refused with CHECK_NEEDED, saying "after this purchase"

  Scenario: An older purchase does not stand in for the newest, which is used up
    Given I have bought 2 Rice at 2 each, due +30d
    And I have bought 2 Rice at 3 each, due +1d
    And I have used 2 Rice
    When I set the price of the stock entry "newest Rice" to 2.90
    Then it is done
    And there is one stock entry of Rice, with an amount of 2, with a price of 2

  Scenario: A price that is sent twice leaves later purchases alone
    Given I have bought 6 Rice at 2 each, bought -3d
    And I have opened Rice
    And I have bought 1 Rice at 3 each
    When I set the price of the stock entry "oldest Rice" to 2
    Then it is done
    And there is one stock entry of Rice, with a price of 3

  Scenario: A corrected price holds for the rest of that purchase in another entry
    Given I have bought 6 Rice at 2 each
    And I have opened Rice
    When I set the price of the stock entry "newest Rice" to 1.19
    Then it has no warnings
    And there is one stock entry of Rice, marked open, with a price of 1.19

  Scenario: An edit that leaves the price as it is gives no warning
    Given I have bought 6 Rice at 2 each
    And I have opened Rice
    When I set the price of the stock entry "newest Rice" to 2
    Then it has no warnings
    When the agent calls record_update with {"entity": "stock_entries", "fields": {"price": "4"}, "items": [{"record": "#27"}, {"record": "#28"}]}
    Then it is done
    And it has no warnings

  Scenario: A correction that may be about one of two lines, or a total, is asked about
    When the agent calls stock_add with {"items": [{"product": "Pesto", "amount": 2, "unit_price": 3}, {"product": "Pesto", "amount": 1, "unit_price": 3}, {"product": "Rice", "amount": 4, "total_price": 1.88}]}
    And the agent calls record_update with {"entity": "stock_entries", "record": "newest Pesto", "fields": {"amount": 2, "price": 3}}
    Then the answer has {"code": "CHECK_NEEDED", "message": "…several lines of Pesto"}
    When the agent calls record_update with {"entity": "stock_entries", "record": "newest Rice", "fields": {"price": "1.25"}}
    Then the answer has {"code": "CHECK_NEEDED", "message": "…Say what the price is for"}
    When the agent calls record_update with {"entity": "stock_entries", "record": "newest Rice", "fields": {"price": "0.3 each"}}
    Then it is done
    And Rice is stocked as:
      | amount | price |
      | 4      | 0.3   |
    And Grocy has 3 Pesto

  Scenario: A first price that is like the usual total is asked about
    Given I have bought 1 Rice at 1.30 each, bought -9d
    And I have bought 3 Rice
    When I set the price of the stock entry "newest Rice" to 3.90
    Then it is refused with CHECK_NEEDED, saying "per 3 Pack"

  Scenario: A purchase that is refunded whole leaves no price behind
    Given I have bought 1 Rice at 2 each, bought -9d
    And I have bought 2 Rice at 5 each
    When the agent calls stock_consume with {"product": "Rice", "returned": true}
    And I count 3 Rice
    Then Rice is stocked as:
      | amount | price |
      | 1      | 2     |
      | 2      | 2     |
