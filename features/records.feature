Feature: Records of every kind

  Scenario Outline: A record is created, read, changed and deleted
    Given a userentities record {"name": "plants"}
    And a userfields record {"entity": "plants", "name": "name", "type": "text-single-line"}
    When I create a <entity> record <fields>
    Then it is done
    And Grocy's /<route>/{id} has <created>
    When I look at the <entity> record "#{id}"
    Then the answer has <read>
    When I change the <entity> record "#{id}" to <change>
    Then it is done
    And Grocy's /<route>/{id} has <changed>
    When the agent calls record_delete with {"entity": "<entity>", "record": "#{id}"}
    Then it is done
    And Grocy has no <table> rows with {"id": {id}}

    Examples:
      | entity                    | table                     | route                             | fields                                                                        | created                                    | read                                           | change                          | changed                              |
      | products                  | products                  | objects/products                  | {"name": "Salt", "location_id": "Pantry", "qu_id_stock": "g"}                 | {"location_id": 3, "qu_id_purchase": 4}    | {"qu_id_stock": {"name": "Gram"}}              | {"min_stock_amount": "0.5 kg"}  | {"min_stock_amount": 500}            |
      | product_barcodes          | product_barcodes          | objects/product_barcodes          | {"barcode": "0012", "product_id": "Eggs", "amount": 1, "qu_id": "Pack"}       | {"barcode": "0012", "amount": 1}           | {"product_id": {"name": "Eggs"}}               | {"amount": "2 packs"}           | {"amount": 2, "qu_id": 3}            |
      | product_groups            | product_groups            | objects/product_groups            | {"name": "Drinks"}                                                            | {"name": "Drinks"}                         | {"active": true}                               | {"active": "false"}             | {"active": 0}                        |
      | locations                 | locations                 | objects/locations                 | {"name": "Chest", "is_freezer": true}                                         | {"is_freezer": 1}                          | {"is_freezer": true}                           | {"name": "Big chest"}           | {"name": "Big chest", "is_freezer": 1} |
      | stores                    | shopping_locations        | objects/shopping_locations        | {"name": "Bakery"}                                                            | {"name": "Bakery"}                         | {"name": "Bakery"}                             | {"description": "By the bridge"} | {"description": "By the bridge"}    |
      | quantity_units            | quantity_units            | objects/quantity_units            | {"name": "Jar"}                                                               | {"name": "Jar"}                            | {"name": "Jar"}                                | {"name_plural": "Jars"}         | {"name_plural": "Jars"}              |
      | quantity_unit_conversions | quantity_unit_conversions | objects/quantity_unit_conversions | {"from_qu_id": "Bottle", "to_qu_id": "l", "factor": 0.5, "product_id": "Milk"} | {"factor": 0.5, "product_id": 11}         | {"to_qu_id": {"name": "Litre"}}                | {"factor": "3/4"}               | {"factor": 0.75}                     |
      | shopping_lists            | shopping_lists            | objects/shopping_lists            | {"name": "Party", "description": "Fish & chips"}                              | {"description": "<p>Fish &#38; chips</p>"} | {"description": "Fish & chips"}                | {"name": "Feast"}               | {"name": "Feast"}                    |
      | shopping_items            | shopping_list             | objects/shopping_list             | {"product_id": "Flour", "amount": 2, "qu_id": "kg"}                           | {"amount": 2000, "shopping_list_id": 1}    | {"amount": 2000, "amount_unit": "Gram"}        | {"amount": "0.5 kg"}            | {"amount": 500, "qu_id": 5}          |
      | recipes                   | recipes                   | objects/recipes                   | {"name": "Soup", "base_servings": 4}                                          | {"base_servings": 4, "type": "normal"}     | {"base_servings": 4}                           | {"product_id": "Pesto"}         | {"product_id": 27}                   |
      | recipe_ingredients        | recipes_pos               | objects/recipes_pos               | {"recipe_id": "Omelette", "product_id": "Sugar", "amount": "10 g"}            | {"amount": 0.01, "qu_id": 4}               | {"amount": 0.01, "amount_unit": "Pack"}        | {"round_up": true}              | {"round_up": 1, "amount": 0.01}      |
      | recipe_includes           | recipes_nestings          | objects/recipes_nestings          | {"recipe_id": "Pizza", "includes_recipe_id": "Fresh pesto"}                   | {"includes_recipe_id": 5}                  | {"servings": 1}                                | {"servings": 2}                 | {"servings": 2}                      |
      | meal_plan                 | meal_plan                 | objects/meal_plan                 | {"day": "tomorrow", "note": "Picnic"}                                         | {"day": "{today+1}", "type": "note"}       | {"note": "Picnic", "section_id": null}         | {"section_id": "Lunch"}         | {"section_id": 1}                    |
      | meal_plan_sections        | meal_plan_sections        | objects/meal_plan_sections        | {"name": "Tea", "time_info": "16:00:00"}                                      | {"time_info": "16:00"}                     | {"time_info": "16:00"}                         | {"sort_number": 3}              | {"sort_number": 3}                   |
      | chores                    | chores                    | objects/chores                    | {"name": "Dust"}                                                              | {"period_type": "manually"}                | {"period_type": "manually"}                    | {"period_type": "daily"}        | {"period_type": "daily"}             |
      | tasks                     | tasks                     | objects/tasks                     | {"name": "Paint", "due_date": "+1w", "assigned_to_user_id": "Ben"}            | {"due_date": "{today+7}"}                  | {"assigned_to_user_id": {"name": "Ben"}}       | {"category_id": "House"}        | {"category_id": 1}                   |
      | task_categories           | task_categories           | objects/task_categories           | {"name": "Garden"}                                                            | {"name": "Garden"}                         | {"name": "Garden"}                             | {"name": "Yard"}                | {"name": "Yard"}                     |
      | batteries                 | batteries                 | objects/batteries                 | {"name": "Torch", "used_in": "Cellar"}                                        | {"used_in": "Cellar"}                      | {"next_date": null}                            | {"charge_interval_days": 30}    | {"charge_interval_days": 30}         |
      | equipment                 | equipment                 | objects/equipment                 | {"name": "Mixer"}                                                             | {"name": "Mixer"}                          | {"name": "Mixer"}                              | {"description": "600 W"}        | {"description": "<p>600 W</p>"}      |
      | userentities              | userentities              | objects/userentities              | {"name": "books"}                                                             | {"caption": "books"}                       | {"name": "books"}                              | {"caption": "Our books"}        | {"caption": "Our books"}             |
      | userfields                | userfields                | objects/userfields                | {"entity": "stores", "name": "phone", "type": "text-single-line"}             | {"entity": "shopping_locations"}           | {"entity": "stores"}                           | {"name": "telephone"}           | {"name": "telephone"}                |
      | plants                    | userobjects               | userfields/userentity-plants      | {"name": "Fern"}                                                              | {"name": "Fern"}                           | {"name": "Fern"}                               | {"name": "Ivy"}                 | {"name": "Ivy"}                      |

  Scenario: Changing only an entry's amount keeps everything else
    When I change the stock_entries record "Eggs" to {"amount": 3}
    Then it is done
    And Grocy's stock rows with {"product": "Eggs"} are:
      | amount | best_before_date | purchased_date | price | location | store  | note       | open |
      | 3      | {today+10}       | {today-4}      | 0.25  | Fridge   | Market | free range | 0    |

  Scenario: A field is cleared, and the others stay
    When the agent calls record_update with {"entity": "tasks", "record": "Call the plumber", "clear_fields": ["due_date"]}
    Then it is done
    And Grocy has one tasks row with {"name": "Call the plumber", "due_date": null, "category_id": 1, "assigned_to_user_id": 2}

  Scenario: Changing the stock unit from kilograms to grams converts the minimum too
    Given a recipe_ingredients record {"recipe_id": "Omelette", "product_id": "Potatoes", "amount": 2, "qu_id": "Piece", "only_check_single_unit_in_stock": true}
    When I change the products record "Potatoes" to {"qu_id_stock": "g"}
    Then it is done
    And Grocy has one products row with {"name": "Potatoes", "stock_unit": "Gram", "min_stock_amount": 2000}
    And Grocy has one stock row with {"product": "Potatoes", "amount": 3000, "price": 0.002}
    And Grocy has one recipes_pos row with {"product": "Potatoes", "amount": 2}

  Scenario Outline: With only a placeholder, the stock unit is not changed
    Given Grocy's database was changed by: INSERT INTO quantity_unit_conversions (product_id, from_qu_id, to_qu_id, factor) VALUES (6, 5, 4, 1)
    When I change the products record "<product>" to {"qu_id_stock": "<unit>"}
    Then it is refused with NO_CONVERSION, saying "placeholder"
    And Grocy has <amount> <product>

    Examples:
      | product  | unit | amount |
      | Saffron  | Pack | 2      |
      | Potatoes | Gram | 3      |

  Scenario: A product that was never used can take any stock unit
    When I change the products record "Rice" to {"qu_id_stock": "g"}
    Then it is done
    And Grocy has one products row with {"name": "Rice", "qu_id_stock": 4, "qu_id_purchase": 4}
    And Grocy has no quantity_unit_conversions rows with {"product": "Rice"}

  Scenario: Products of different units are not merged
    When the agent calls record_merge with {"entity": "products", "keep": "Flour", "remove": "Potatoes"}
    Then it is refused with CONFLICT, saying "stocked in Gram"
    And Grocy has 3 Potatoes

  Scenario: A merge leaves nothing pointing at the removed product
    When the agent calls record_merge with {"entity": "products", "keep": "Tomato", "remove": "Dishwasher tabs"}
    Then it is done
    And Grocy has 16 Tomato
    And Grocy has one chores row with {"name": "Run the dishwasher", "product": "Tomato"}

  Scenario: A copied product has its source's settings and conversions
    When the agent calls record_create with {"entity": "products", "copy_from": "Eggs", "fields": {"name": "Quail eggs"}}
    Then it is done
    And Grocy has one products row with {"name": "Quail eggs", "default_best_before_days": 21, "product_group_id": 1}
    When I buy 1 pack of Quail eggs
    Then Grocy has 10 Quail eggs

  Scenario Outline: A location or unit in use is never deleted
    When I delete the <entity> record "<record>" with its dependents
    Then it is refused with IN_USE, saying "set active to false"
    And Grocy has one <entity> row with {"name": "<record>"}

    Examples:
      | entity         | record |
      | locations      | Fridge |
      | quantity_units | Pot    |

  Scenario: A product with stock and history goes only when that is allowed
    When I delete the products record "Dishwasher tabs"
    Then it is refused with IN_USE
    And the answer has {"used_by": {"stock_entries": 1, "history": true, "chores.product_id": 1}}
    When I delete the products record "Dishwasher tabs" with its dependents
    Then it is done
    And Grocy has no stock_log rows with {"product_id": 29}
    And Grocy has one chores row with {"name": "Run the dishwasher", "product_id": null, "consume_product_on_execution": 0}

  Scenario Outline: A delete leaves no broken reference
    When I delete the <entity> record "<record>" with its dependents
    Then it is done
    And Grocy has no <table> rows with <reference>

    Examples:
      | entity             | record      | table            | reference                  |
      | product_groups     | Dairy       | products         | {"product_group_id": 1}    |
      | meal_plan_sections | Dinner      | meal_plan        | {"section_id": 2}          |
      | products           | Chocolate   | products         | {"parent_product_id": 17}  |
      | recipes            | Pizza dough | recipes_nestings | {"includes_recipe_id": 3}  |

  Scenario: What Grocy would store unchecked is refused
    Then each of these calls answers as shown:
      | tool          | arguments                                                                                                 | code             | saying            |
      | record_create | {"entity": "locations", "fields": {"name": "fridge "}}                                                    | CONFLICT         | exists already    |
      | record_create | {"entity": "locations", "fields": {"description": "nameless"}}                                            | INVALID_ARGUMENT | name is required  |
      | record_create | {"entity": "tasks", "fields": {"name": "A", "due": "today"}}                                              | INVALID_ARGUMENT | due_date          |
      | record_create | {"entity": "tasks", "fields": {"name": "A", "due_date": "next week"}}                                     | INVALID_ARGUMENT | not a date        |
      | record_create | {"entity": "tasks", "fields": {"name": "A", "category_id": "#9"}}                                         | NOT_FOUND        | #9                |
      | record_create | {"entity": "tasks", "fields": {"name": "<img src=x onerror=alert(1)>"}}                                   | INVALID_ARGUMENT | looks like HTML   |
      | record_create | {"entity": "stock_entries", "fields": {"amount": 1}}                                                      | INVALID_ARGUMENT | stock_add         |
      | record_create | {"entity": "products", "fields": {"name": "A", "location_id": "Pantry", "qu_id_stock": "g", "qu_id_purchase": "Pack"}} | NO_CONVERSION | product_create |
      | record_create | {"entity": "quantity_unit_conversions", "fields": {"from_qu_id": "Pack", "to_qu_id": "Piece", "factor": 6, "product_id": "Eggs"}} | CONFLICT | factor 10 |
      | record_update | {"entity": "locations", "record": "Cellar", "fields": {"id": 500}}                                        | INVALID_ARGUMENT | no field          |
      | record_update | {"entity": "products", "record": "Eggs", "fields": {"parent_product_id": "Dark chocolate"}}               | INVALID_ARGUMENT | one level         |
      | record_update | {"entity": "products", "record": "Eggs", "fields": {"calories": "lots"}}                                  | INVALID_ARGUMENT | not a number      |
      | record_update | {"entity": "products", "record": "Eggs", "clear_fields": "name"}                                          | INVALID_ARGUMENT | cannot be cleared |
      | record_update | {"entity": "recipe_ingredients", "record": "#3", "fields": {"product_id": "Eggs"}}                        | INVALID_ARGUMENT | Give amount too   |
      | record_update | {"entity": "stock_entries", "record": "Milk", "fields": {"amount": 1}}                                    | AMBIGUOUS_NAME   | More than one     |
      | record_update | {"entity": "stock_entries", "record": "#1", "fields": {"amount": 0}}                                      | INVALID_ARGUMENT | stock_consume     |
      | record_delete | {"entity": "shopping_lists", "record": "Groceries", "delete_dependents": true}                            | IN_USE           | list #1           |

  Scenario Outline: Records are filtered by any field
    When the agent calls record_list with {"entity": "<entity>", <filter>}
    Then its items are named <names>

    Examples:
      | entity    | filter                                                                                  | names                |
      | products  | "search": "APFEL"                                                                       | Äpfel                |
      | products  | "where": {"field": "name", "op": "=", "value": "Ben’s tea"}                             | Ben’s tea            |
      | products  | "where": [{"field": "product_group_id", "value": "Baking"}, {"field": "default_best_before_days", "op": ">", "value": 99}] | Flour, Yeast |
      | products  | "where": {"field": "active", "op": "=", "value": false}, "columns": ["location_id"]     | Old cereal           |
      | tasks     | "where": {"field": "due_date", "op": "<=", "value": "tomorrow"}                         | Call the plumber     |
      | chores    | "where": {"field": "next_date", "op": "=", "value": "tomorrow"}                         | Run the dishwasher   |

  Scenario: The fields of an entity are described
    When the agent calls record_fields with {"entity": "tasks"}
    Then its fields include {"name": "category_id", "type": "name or #id in task_categories"}
    And its fields include {"name": "done", "read_only": true}

  Scenario: Awkward text survives as a name and as a note
    Given a locations record {"name": "Tom <tom@example.com> & Ben’s 🍵"}
    And the agent has called stock_add with {"items": [{"product": "Rice", "amount": 1, "location": "Tom <tom@example.com> & Ben’s 🍵", "note": "Tom <tom@example.com> & Ben’s 🍵"}]}
    And the agent has called shopping_add with {"items": [{"product": "Rice", "note": "Tom <tom@example.com> & Ben’s 🍵"}]}
    When I change the stock_entries record "Rice" to {"amount": 2}
    Then Grocy has one stock row with {"amount": 2, "location": "Tom <tom@example.com> & Ben’s 🍵", "note": "Tom <tom@example.com> & Ben’s 🍵"}
    When the agent calls shopping_add with {"items": [{"product": "Rice", "note": "?a=1&copy=2 a<b &amp;"}]}
    Then it is done
    And Grocy has one shopping_list row with {"note": "Tom <tom@example.com> & Ben’s 🍵\n?a=1&copy=2 a<b &amp;"}
    When the agent calls product_get with {"product": "Rice"}
    Then its entries/items include {"location": "Tom <tom@example.com> & Ben’s 🍵", "note": "Tom <tom@example.com> & Ben’s 🍵"}

  Scenario: An amount never changes its meaning on the way into a record
    Given a shopping_items record {"product_id": "Pasta", "amount": "2 pack"}
    When the agent calls record_create with {"entity": "shopping_items", "copy_from": "Pasta", "fields": {"shopping_list_id": "Hardware store", "amount": "300 g"}}
    Then Grocy has one shopping_list row with {"list": "Hardware store", "amount": 300}
    And each of these calls answers as shown:
      | tool          | arguments                                                                                 | code             | saying             |
      | record_create | {"entity": "shopping_items", "copy_from": "#3", "fields": {"amount": 300}}                | UNIT_NEEDED      | bought by the Pack |
      | record_create | {"entity": "shopping_items", "copy_from": "#3", "fields": {"product_id": "Eggs"}}         | INVALID_ARGUMENT | Give amount too    |
      | record_create | {"entity": "products", "copy_from": "Potatoes", "fields": {"qu_id_stock": "g"}}           | INVALID_ARGUMENT | Copy it first      |
      | record_create | {"entity": "shopping_items", "fields": {"product_id": "2000000000060", "amount": 2}}      | UNIT_NEEDED      | pack of 6          |
      | meal_plan_add | {"items": [{"day": "today", "product": "Coffee beans"}]}                                  | UNIT_NEEDED      | no pack size       |
      | stock_count   | {"items": [{"product": "grcy:p:11:abc", "amount": 1}]}                                    | INVALID_ARGUMENT | one entry          |

  Scenario: A merge may not change what a crate of either product is
    Given a quantity_units record {"name": "Crate"}
    And someone sends Grocy POST /objects/products {"name": "Fizzy lemon", "location_id": 3, "qu_id_stock": 8, "qu_id_purchase": 10}
    And a quantity_unit_conversions record {"from_qu_id": "Crate", "to_qu_id": "Bottle", "factor": 12}
    When the agent calls record_merge with {"entity": "products", "keep": "Lemonade", "remove": "Fizzy lemon"}
    Then it is refused with CONFLICT, saying "1 Crate is 12 Bottle for Lemonade"
    When the agent calls record_merge with {"entity": "products", "keep": "Fizzy lemon", "remove": "Lemonade"}
    Then it is refused with CONFLICT, saying "1 Crate is 12 Bottle for Lemonade"
    And nothing was written

  Scenario: A merge names the user-field value that is lost
    Given a userfields record {"entity": "products", "name": "brand", "type": "text-single-line"}
    And the agent has called record_update with {"entity": "products", "record": "Milk", "fields": {"brand": "Meadow"}}
    And the agent has called record_update with {"entity": "products", "record": "Oat milk", "fields": {"brand": "Field"}}
    When the agent calls record_merge with {"entity": "products", "keep": "Milk", "remove": "Oat milk"}
    Then it warns "brand"
    And Grocy's /userfields/products/11 has {"brand": "Meadow"}

  Scenario: A general conversion that a product is bought by cannot be deleted
    When I delete the quantity_unit_conversions record "#1" with its dependents
    Then it is refused with IN_USE
    And the answer has {"used_by": {"products": 1}}
    And nothing was written

  Scenario: A barcode's pack size can be written with its unit
    Given a product_barcodes record {"product_id": "Pasta", "barcode": "2000000000992", "amount": "2 packs"}
    When the agent calls stock_add with {"items": [{"product": "2000000000992", "amount": 1, "unit": "barcode"}]}
    Then Grocy has 2000 Pasta

  Scenario: Clearing a field never changes what an amount means
    Then each of these calls answers as shown:
      | tool          | arguments                                                                          | code             | saying       |
      | record_update | {"entity": "product_barcodes", "record": "2000000000251", "clear_fields": "qu_id"} | INVALID_ARGUMENT | Give amount  |
      | record_update | {"entity": "shopping_items", "record": "#1", "clear_fields": "product_id"}         | INVALID_ARGUMENT | shopping_add |

  Scenario Outline: A new stock unit names the recipes that now book something else
    Given a quantity_unit_conversions record {"product_id": "Pesto", "from_qu_id": "Pot", "to_qu_id": "Gram", "factor": 190}
    When I change the products record "<product>" to {"qu_id_stock": "<unit>"}
    Then it is done
    And it warns "<warning>"

    Examples:
      | product | unit | warning                           |
      | Eggs    | Pack | Pancakes rounds it up             |
      | Pesto   | Gram | Fresh pesto produces 1 Gram of it |

  Scenario: A bare number does not replace a barcode's 2.5 kg
    When I change the product_barcodes record "2000000000251" to {"amount": 1000}
    Then it is refused with UNIT_NEEDED

  Scenario: An ingredient whose unit is cleared is shown in the stock unit
    When the agent calls record_update with {"entity": "recipe_ingredients", "record": "#3", "clear_fields": "qu_id"}
    Then it is done
    And Grocy has one recipes_pos row with {"id": 3, "amount": 400, "qu_id": 4}
