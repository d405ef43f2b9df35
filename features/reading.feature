Feature: Seeing the household
  Reads answer with names beside ids and units beside amounts, in few bytes.

  Scenario: The household introduces itself
    When the agent calls household
    Then the answer has {"date": "{today}", "currency": "USD", "access": "full", "default_list": {"name": "Groceries"}}
    And its locations/items are named Fridge, Pantry, Freezer, Cellar
    And the answer has {"people": {"has_more": false, "items": [{"id": 1, "name": "Alex", "username": null}, {"id": 2, "name": "Ben"}]}}

  Scenario: One expired pot among nine good ones is 1 expired
    When the agent calls overview with {"include": ["stock"]}
    Then the answer has:
      """
      {"stock": {
        "expired": {"items": [{"name": "Yoghurt", "amount": 1, "unit": "Pot", "due": "{today-2}", "entry": 19}]},
        "overdue": {"items": [{"name": "Crème fraîche", "amount": 1}]},
        "low": {"items": [{"name": "Butter", "amount": 1, "missing": 2}]}
      }, "chores": null}
      """
    And its stock/due_soon/items are named Basil, Bread, Tomato
    And Grocy has 10 Yoghurt

  Scenario: Soon follows the person's own setting
    Given someone sends Grocy PUT /user/settings/stock_due_soon_days {"value": 1}
    When the agent calls stock_list with {"status": "due_soon"}
    Then its items are named Basil

  Scenario: The day's overview has what is overdue, and a range has what is coming
    When the agent calls overview
    Then the answer has:
      """
      {"chores": {"items": [{"name": "Mop the floor", "overdue": true, "assigned_to": {"name": "Alex"}}]},
       "tasks": {"items": [{"name": "Call the plumber", "due": "{today}", "assigned_to": {"id": 2, "name": "Ben", "username": null}}]},
       "batteries": {"items": [{"name": "Smoke alarm", "due": "{today-2} 10:00"}]},
       "meals": {"items": [{"name": "Fresh pesto", "servings": 2, "section": "Dinner"}]}}
      """
    When the agent calls overview with {"to": "+3w", "include": "tasks"}
    Then its tasks/items are named Call the plumber, Renew the insurance

  Scenario Outline: The stock list narrows down
    When the agent calls stock_list with <arguments>
    Then the answer has {"has_more": false, "items": <items>}

    Examples:
      | arguments                                | items                                                                 |
      | {"search": "milk", "location": "Fridge"} | [{"name": "Milk", "amount": 2, "unit": "Bottle", "due": "{today+6}"}] |
      | {"search": "mozz"}                       | [{"name": "Mozzarella", "amount": 0}]                                 |
      | {"group": "Vegetables"}                  | [{"name": "Potatoes"}, {"name": "Tomato"}]                            |
      | {"status": "expired"}                    | [{"name": "Yoghurt", "amount": 1}]                                    |
      | {"status": "low"}                        | [{"name": "Butter", "missing": 2}]                                    |
      | {"status": "opened"}                     | []                                                                    |

  Scenario: A list comes in pages
    Then paging through stock_list with {"limit": 7} gives each of Grocy's 24 rows once, by id

  Scenario: A product in detail
    When the agent calls product_get with {"product": "eggs"}
    Then the answer has:
      """
      {"id": 1, "name": "Eggs", "amount": 4, "unit": "Piece", "purchase_unit": "Pack", "shelf_life_days": 21,
       "locations": [{"name": "Fridge", "amount": 4}],
       "entries": {"items": [{"entry": 1, "amount": 4, "due": "{today+10}", "store": "Market", "note": "free range"}]},
       "conversions": {"items": [{"name": "Pack", "stock_units": 10}]},
       "prices": {"items": [{"date": "{today-4}", "unit_price": 0.25, "store": "Market"}]}}
      """
    When the agent calls product_get with {"product": "Saffron"}
    Then it warns "placeholder"

  Scenario: The journal totals what was spent and wasted
    Given I have bought 2 packs of Eggs at 3.00 each
    And the agent has called stock_consume with {"items": [{"product": "Eggs", "amount": 2, "spoiled": true}, {"product": "Eggs", "amount": 5}]}
    When the agent calls history with {"name": "Eggs", "group_by": "product"}
    Then the answer has {"items": [{"name": "Eggs", "unit": "Piece", "bought": 24, "spent": 7, "used": 5, "spoiled": 2, "spoiled_value": 0.5}]}
    When the agent calls history with {"group_by": "group", "from": "today"}
    Then the answer has {"items": [{"name": "Dairy", "bought": {"Piece": 20}, "spent": 6}]}
    When the agent calls history with {"transaction": "{transaction}"}
    Then the answer has {"items": [{"action": "spoiled", "amount": -2, "date": "{today}"}]}

  Scenario: Everyday tasks stay cheap
    Then the ten everyday tasks are right, in at most 12 calls, 10000 bytes of results and 80 requests, 4 at a time

  Scenario: Rows that real households hold do not break the lists
    Given Grocy's database was changed by:
      """
      UPDATE products SET calories = 'lots', default_best_before_days = '1,5', min_stock_amount = '', product_group_id = 77 WHERE id = 1;
      UPDATE products SET location_id = 88 WHERE id = 2;
      UPDATE products SET name = 'milk' WHERE id = 12;
      UPDATE products SET active = 0 WHERE id = 14;
      UPDATE stock SET best_before_date = '2027-02-30', price = 'cheap', location_id = 99 WHERE product_id = 1;
      UPDATE stock SET best_before_date = NULL WHERE product_id = 2;
      UPDATE stock SET amount = 'some' WHERE product_id = 15;
      UPDATE stock_log SET product_id = 555 WHERE id = 26;
      UPDATE tasks SET due_date = 'next week', category_id = 66, assigned_to_user_id = 44 WHERE id = 2;
      UPDATE chores SET start_date = 'soon', period_interval = '' WHERE id = 2;
      UPDATE recipes SET base_servings = 0 WHERE id = 1;
      UPDATE recipes_pos SET product_id = 555 WHERE id = 2;
      INSERT INTO shopping_list (product_id, amount, qu_id) VALUES (555, 1, 33);
      DELETE FROM quantity_units WHERE name = 'Pot';
      """
    Then each of these calls answers as shown:
      | tool          | arguments                       |
      | overview      | {"to": "+30d"}                  |
      | history       | {}                              |
      | history       | {"group_by": "group"}           |
      | shopping_list | {}                              |
      | recipe_list   | {}                              |
      | recipe_get    | {"recipe": "Pancakes"}          |
      | product_get   | {"product": "Eggs"}             |
      | record_list   | {"entity": "products"}          |
      | record_list   | {"entity": "stock_entries"}     |
      | record_list   | {"entity": "chores"}            |
      | record_list   | {"entity": "shopping_items"}    |
      | export        | {"what": "calendar"}            |
    When the agent calls record_list with {"entity": "tasks"}
    Then its items include {"due_date": "next week", "category_id": {"id": 66, "name": "#66 (unknown)"}}
    When the agent calls stock_list
    Then its items include {"name": "Eggs", "amount": 4, "due": null}
    And its items include {"name": "Yoghurt", "amount": 10, "unit": "#7 (unknown)"}
    And the answer does not mention "Äpfel"
    When I use 1 milk
    Then Grocy has 0 milk
    And Grocy has 7 Milk
    When I use 1 MILK
    Then it is refused with AMBIGUOUS_NAME
    And its candidates are named Milk, milk

  Scenario: Bookings follow Grocy's day, not this machine's
    The harness runs Grocy in a zone whose date is not UTC's; this zone is a day ahead of every other.

    Given the environment has TZ=XXX-24
    When the agent calls stock_add with {"items": [{"product": "Mozzarella", "amount": 1, "due": "tomorrow"}], "purchased": "today"}
    Then Grocy has one stock row with {"product": "Mozzarella", "purchased_date": "{today}", "best_before_date": "{today+1}"}

  Scenario: The totals count a purchase as it was corrected
    Given the agent has called stock_add with {"items": [{"product": "Olive oil", "amount": 10, "unit_price": 80}]}
    When I change the stock_entries record "#27" to {"price": 8}
    And I change the stock_entries record "#27" to {"amount": 2, "shopping_location_id": "Corner shop"}
    And the agent calls history with {"name": "Olive oil", "group_by": "store"}
    Then the answer has {"items": [{"name": "Corner shop", "bought": {"Litre": 2}, "spent": 16}]}
    When I change the stock_entries record "#27" to {"purchased_date": "2026-01-20"}
    And the agent calls history with {"name": "Olive oil", "group_by": "month"}
    Then the answer has {"items": [{"name": "2026-01", "spent": 16}]}
