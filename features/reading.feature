Feature: Seeing the household
  Reads answer with names beside ids and units beside amounts, in few bytes.

  Scenario: The household introduces itself
    When I ask about the household
    Then the answer shows:
      | date    | currency | access | default list |
      | {today} | USD      | full   | Groceries    |
    And its locations are Fridge, Pantry, Freezer and Cellar
    And its people are:
      | id | name | username |
      | 1  | Alex | none     |
      | 2  | Ben  |          |
    And no page of people follows

  Scenario: One expired pot among nine good ones is 1 expired
    When I ask for the overview of just stock
    Then its expired products are:
      | name    | amount | unit | due       | entry |
      | Yoghurt | 1      | Pot  | {today-2} | 19    |
    And its overdue products are 1 Crème fraîche
    And its low products are 1 Butter short by 2
    And its products due soon are Basil, Bread and Tomato
    And it has no chores
    And Grocy has 10 Yoghurt

  Scenario: Soon follows the person's own setting
    Given my settings say that soon is within 1 day
    When I look at the stock that is due soon
    Then the answer lists Basil

  Scenario: The day's overview has what is overdue, and a range has what is coming
    When I ask for the overview
    Then its chores are:
      | name          | overdue | assigned to |
      | Mop the floor | yes     | Alex        |
    And its tasks are:
      | name             | due     | assigned to | assignee id | assignee username |
      | Call the plumber | {today} | Ben         | 2           | none              |
    And its batteries are:
      | name        | due             |
      | Smoke alarm | {today-2} 10:00 |
    And its meals are:
      | name        | servings | section |
      | Fresh pesto | 2        | Dinner  |
    When I ask for the overview of tasks, until +3w
    Then its tasks are Call the plumber and Renew the insurance

  Scenario Outline: The stock list narrows down
    When I <ask>
    Then the answer lists <items>
    And no page follows

    Examples:
      | ask                                     | items                          |
      | search the stock for milk in the Fridge | 2 Bottle of Milk due {today+6} |
      | search the stock for mozz               | 0 Mozzarella                   |
      | look at the stock of Vegetables         | Potatoes and Tomato            |
      | look at the stock that is expired       | 1 Yoghurt                      |
      | look at the stock that is low           | Butter short by 2              |
      | look at the stock that is opened        | nothing                        |

  Scenario: A list comes in pages
    When I look at the stock, 7 at a time
    Then the pages hold each of Grocy's 24 rows once, by id

  Scenario: A product in detail
    When I look up eggs
    Then the answer shows:
      | id | name | amount | unit  | purchase unit | shelf life days |
      | 1  | Eggs | 4      | Piece | Pack          | 21              |
    And its amounts by location are:
      | name   | amount |
      | Fridge | 4      |
    And its entries are:
      | entry | amount | due        | store  | note       |
      | 1     | 4      | {today+10} | Market | free range |
    And its conversions are:
      | name | stock units |
      | Pack | 10          |
    And its prices are:
      | date      | unit price | store  |
      | {today-4} | 0.25       | Market |
    When I look up Saffron
    Then it warns "placeholder"

  Scenario: The journal totals what was spent and wasted
    Given I have bought 2 packs of Eggs at 3.00 each
    And I have used these:
      | product | amount | spoiled |
      | Eggs    | 2      | yes     |
      | Eggs    | 5      |         |
    When I look at the history of Eggs, totalled by product
    Then the answer lists:
      | name | unit  | bought | spent | used | spoiled | spoiled value |
      | Eggs | Piece | 24     | 7     | 5    | 2       | 0.5           |
    When I look at the history, totalled by group, from today
    Then the answer lists:
      | name  | pieces bought | spent |
      | Dairy | 20            | 6     |
    When I look at the history, for the transaction {transaction}
    Then the answer lists:
      | action  | amount | date    |
      | spoiled | -2     | {today} |

  Scenario: Everyday tasks stay cheap
    Then the ten everyday tasks are right, in at most 12 calls, 10000 bytes of results and 144 requests, 8 at a time

  @live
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
    Then each of these works:
      | request                                |
      | ask for the overview, until +30d       |
      | look at the history                    |
      | look at the history, totalled by group |
      | look at the list                       |
      | ask which recipes there are            |
      | read the recipe Pancakes               |
      | look up Eggs                           |
      | look at all products                   |
      | look at all stock entries              |
      | look at all chores                     |
      | look at all list items                 |
      | export the calendar                    |
    When I look at all tasks
    Then its items include:
      | due date  | category id | category      |
      | next week | 66          | #66 (unknown) |
    When I look at the stock
    Then its items include:
      | name    | amount | due  | unit         |
      | Eggs    | 4      | none |              |
      | Yoghurt | 10     |      | #7 (unknown) |
    And the answer does not mention "Äpfel"
    When I use 1 milk
    Then Grocy has 0 milk
    And Grocy has 7 Milk
    When I use 1 MILK
    Then it is refused with AMBIGUOUS_NAME
    And its candidates are Milk and milk

  Scenario: Bookings follow Grocy's day, not this machine's
    The harness runs Grocy in a zone whose date is not UTC's; this zone is a day ahead of every other.

    Given the environment has TZ=XXX-24
    When I buy 1 Mozzarella, due tomorrow, bought today
    Then there is one stock entry of Mozzarella, bought on {today}, best before {today+1}

  Scenario: The totals count a purchase as it was corrected
    Given I have bought these:
      | product   | amount | unit | unit price |
      | Olive oil | 10     | l    | 80         |
    When I set the price of the stock entry "#27" to 8
    And I change the stock entry "#27" to:
      | amount | store       |
      | 2 l    | Corner shop |
    And I look at the history of Olive oil, totalled by store
    Then the answer lists:
      | name        | litres bought | spent |
      | Corner shop | 2             | 16    |
    When I set the purchase date of the stock entry "#27" to 2026-01-20
    And I look at the history of Olive oil, totalled by month
    Then the answer lists:
      | name    | spent |
      | 2026-01 | 16    |
