@previewed
Feature: A household that books its receipts and forgets its uses

  Scenario: The usual shop
    Given I have bought 3 Pesto, bought -20d
    And I have bought 3 Pesto, bought -13d
    And I have bought 3 Pesto, bought -6d
    And I note the household
    When I fill the list with the usual shop
    Then it is done
    And it warns "suggestion"
    And its items include:
      | name  | amount | reason         |
      | Pesto | 3      | …3 of the last |
    And there is one list item of Pesto, with an amount of 3
    When I undo that
    Then the household is as it was

  Scenario: What is probably gone is asked about once
    Given I have bought 1 Pesto, bought -40d
    And I have bought 1 Mozzarella, bought -30d
    When I look at the stock that is doubtful, 2 at a time
    Then the answer lists:
      | name       | probably left | why                   |
      | Pesto      | 0             | 30 days past its date |
      | Mozzarella | 0             | 16 days past its date |
    When I ask for the overview
    Then its doubts include:
      | name  |
      | Pesto |
    And Grocy has 1 Pesto
    When I count these:
      | product    | amount |
      | Pesto      | 1      |
      | Mozzarella | 0      |
    Then it is done
    And Grocy keeps {today} as the "last_checked" of the product #27
    When I look at the stock that is doubtful
    Then the answer does not mention "Pesto"

  Scenario: This is all that is in the fridge
    Given I note the stock
    When I count these in the Fridge, and nothing else is there:
      | product | amount |
      | Eggs    | 4      |
      | Yoghurt | 2      |
    Then it is done
    And Grocy has 4 Eggs
    And Grocy has 2 Yoghurt
    And Grocy has 0 Tomato
    And Grocy has 0 Milk in the Fridge
    And Grocy has 5 Milk in the Pantry
    When I undo that
    Then it is done
    And the stock is as it was

  Scenario: A receipt's total catches a misread line, and its coupon is spread
    Given I note the household
    When I book this receipt from the Market, paying 9, less a coupon of 1:
      | product | amount | total price |
      | Pesto   | 2      | 6           |
      | Rice    | 1      | 1           |
    Then it is refused with CHECK_NEEDED, saying "3 less"
    When I book this receipt from the Market, paying 9, less a coupon of 1:
      | product | amount | total price |
      | Pesto   | 2      | 6           |
      | Rice    | 1      | 4           |
    Then it is done
    And there is one stock entry of Pesto, priced at 2.7
    And there is one stock entry of Rice, priced at 3.6
    When I undo that
    Then the household is as it was

  @live
  Scenario: A receipt of 40 lines is one call, adds up to the cent, and is booked once
    When I book this receipt from the Market, paying 101.27, less a coupon of 5, with 1.12 in tax, with a deposit of 1.50, less empties for -0.75, ticking it off, creating what is missing:
      | product         | amount | unit   | total price | unit price | new | location | shelf life days |
      | Eggs            | 1      | pack   | 2.89        |            |     |          |                 |
      | Sugar           | 1      | pack   | 1.09        |            |     |          |                 |
      | Flour           | 1.5    | kg     | 1.35        |            |     |          |                 |
      | Pasta           | 2      | pack   | 1.9         |            |     |          |                 |
      | Tomato          | 6      | piece  | 1.29        |            |     |          |                 |
      | Sieved tomatoes | 3      | pack   | 2.0         |            |     |          |                 |
      | Milk            | 4      | bottle | 5.8         |            |     |          |                 |
      | Oat milk        | 1      | bottle | 1.6         |            |     |          |                 |
      | Crème fraîche   | 1      | pot    | 1.15        |            |     |          |                 |
      | Äpfel           | 6      | piece  | 1.99        |            |     |          |                 |
      | 豆腐              | 1      | pack   | 2.2         |            |     |          |                 |
      | Ben’s tea       | 1      | pack   | 2.75        |            |     |          |                 |
      | Dark chocolate  | 2      | piece  | 3.3         |            |     |          |                 |
      | White chocolate | 1      | piece  | 1.65        |            |     |          |                 |
      | Yoghurt         | 4      | pot    | 2.4         |            |     |          |                 |
      | Butter          | 2      | pack   | 4.18        |            |     |          |                 |
      | Bread           | 1      | piece  | 1.45        |            |     |          |                 |
      | Rice            | 1      | pack   | 1.85        |            |     |          |                 |
      | Mozzarella      | 2      | piece  | 1.58        |            |     |          |                 |
      | Yeast           | 1      | pack   | 0.95        |            |     |          |                 |
      | Basil           | 1      | pot    | 1.5         |            |     |          |                 |
      | Pesto           | 1      | pot    | 2.1         |            |     |          |                 |
      | Lemonade        | 6      | bottle | 4.74        |            |     |          |                 |
      | Dishwasher tabs | 30     | piece  | 4.99        |            |     |          |                 |
      | Olive oil       | 0.75   | l      | 6.49        |            |     |          |                 |
      | Potatoes        | 2.135  | kg     |             | 1.79       |     |          |                 |
      | Bananas         | 1.234  | kg     |             | 0.99       | yes | Fridge   | 7               |
      | Carrots         | 0.785  | kg     |             | 0.69       | yes | Fridge   | 7               |
      | Onions          | 1.1    | kg     |             | 1.15       | yes | Fridge   | 7               |
      | Salmon          | 0.412  | kg     |             | 17.5       | yes | Fridge   | 7               |
      | Cheddar         | 1      | pack   | 1.05        |            | yes | Pantry   | 30              |
      | Ham             | 1      | pack   | 1.42        |            | yes | Pantry   | 30              |
      | Sausages        | 1      | pack   | 1.79        |            | yes | Pantry   | 30              |
      | Cereal          | 1      | pack   | 2.16        |            | yes | Pantry   | 30              |
      | Crisps          | 1      | pack   | 2.53        |            | yes | Pantry   | 30              |
      | Ketchup         | 1      | pack   | 2.9         |            | yes | Pantry   | 30              |
      | Tuna            | 1      | pack   | 3.27        |            | yes | Pantry   | 30              |
      | Cucumber        | 1      | pack   | 3.64        |            | yes | Pantry   | 30              |
      | Lettuce         | 1      | pack   | 4.01        |            | yes | Pantry   | 30              |
      | Jam             | 1      | pack   | 4.38        |            | yes | Pantry   | 30              |
    Then it is done
    And the answer is under 7000 bytes
    And the answer shows:
      | spent | discount | not booked |
      | 99.40 | 5        | 1.87       |
    When I send that call again
    Then it is refused with CHECK_NEEDED, saying "already"
    When I ask what we spent, from today
    Then its total is 99.40
    And that total is in Grocy's spendings report

  @live
  Scenario: A refund is neither eaten, wasted nor spent
    Given I have bought 1 Pesto at 2.50 each, bought -3d
    And I have bought 3 Pesto at 3 each
    And I note the stock
    When I take 1 Pesto back for a refund
    And I remember that as the first
    Then it is done
    And Grocy's own pages show 8.5 spent on Pesto, at 2.8333 on average, and 0% spoiled
    When I take Pesto back for a refund
    And I remember that as the second
    Then it is done
    And the answer lists:
      | amount | refund | in stock |
      | 2      | 6      | 1        |
    And there is one stock entry of Pesto
    And Grocy's own pages show 2.5 spent on Pesto, at 2.5 on average, and 0% spoiled
    When I look at the history of Pesto, totalled by product
    Then the answer lists:
      | bought | spent | used |
      | 1      | 2.5   | none |
    When I undo the second
    Then it is done
    When I undo the first
    Then it is done
    And the stock is as it was
    And Grocy's own pages show 11.5 spent on Pesto, at 2.875 on average, and 0% spoiled
    When I take Pesto back for a refund
    Then it has no warnings
    And Grocy's own pages show 2.5 spent on Pesto, at 2.5 on average, and 0% spoiled
    When I look at the history of Pesto, totalled by product
    Then the answer lists:
      | bought | spent |
      | 1      | 2.5   |

  Scenario: A refund is of the last purchase, not of what a count has found since
    Given I have bought 1 Pesto at 2 each, bought -3d
    And I have counted 3 Pesto
    When I take Pesto back for a refund
    Then Grocy has 2 Pesto

  Scenario: Meals are told late, one of them with a substitute
    Given I have planned Pancakes for -3d, serving 1
    And I note the household
    When I cook the planned -3d, with Oat milk for the milk
    And I remember that as the pancakes
    Then it is done
    And Grocy has 0.75 Oat milk
    And Grocy has 7 Milk
    And there is one planned meal for the recipe Pancakes, marked done
    When I cook these:
      | recipe      | when |
      | Omelette    | -2d  |
      | Pizza dough | -1d  |
    And I remember that as the others
    Then it is done
    And Grocy has 0 Eggs
    And Grocy has 900 Flour
    When I ask which recipes with eggs there are
    Then its items include:
      | name     | last cooked |
      | Pancakes | {today-3}   |
      | Omelette | {today-2}   |
    When I undo the others
    And I undo the pancakes
    Then the household is as it was

  Scenario: A planned meal that was cooked on another day moves to that day
    Given I have planned Omelette for -4d
    And I note the household
    When I cook these:
      | meal | when |
      | -4d  | -1d  |
    And I remember that as the omelette
    Then it is done
    When I ask which recipes with eggs there are
    Then its items include:
      | name     | last cooked |
      | Omelette | {today-1}   |
    When I undo the omelette
    Then the household is as it was

  Scenario: What a later count has taken off is not taken again for a meal told late
    Given I have counted 1000 g of Flour
    When I cook these:
      | recipe      | when |
      | Pizza dough | -1d  |
    Then it is done
    And the answer has {"items": [{"counted_since": ["Flour"], "used": [{"name": "Yeast"}]}]}
    And Grocy has 1000 Flour
    When I cook Pizza dough
    Then Grocy has 500 Flour

  Scenario: A receipt told late asks about what a later count has found
    Given I have counted 2 Pesto
    When I buy 2 Pesto, bought -1d
    Then it is refused with CHECK_NEEDED, saying "may be right already"
    When I buy 2 Pesto
    Then Grocy has 4 Pesto

  Scenario: Recipes are tagged, and picked by diet
    When I revise the recipe Pancakes, tagged vegetarian
    And I revise the recipe Omelette, tagged vegetarian
    Then it is done
    And Grocy keeps vegetarian as the "tags" of the recipe #1
    When I ask which recipes there are, tagged vegetarian, without flour
    Then the answer lists:
      | name     | cost |
      | Omelette | 0.75 |
    When I undo that
    Then Grocy keeps none as the "tags" of the recipe #1
    And Grocy keeps vegetarian as the "tags" of the recipe #2

  Scenario: The same as last week, with two days swapped
    Given I have planned Pizza for -6d
    And I have planned Omelette for -5d
    And I have planned Pancakes for -4d
    And I note the household
    When I plan the week from +1d like the one from -6d:
      | day | meal |
      | +2d | -4d  |
      | +3d | -5d  |
    Then it is done
    And the answer lists:
      | name        | day       |
      | Pizza       | {today+1} |
      | Pancakes    | {today+2} |
      | Omelette    | {today+3} |
      | Fresh pesto | {today+7} |
    And there is one planned meal for the recipe Omelette, planned for {today+3}
    When I remember that as the week
    And I set the day of the planned meal "{today+1}" to +4d
    Then there is one planned meal for the recipe Pizza, planned for {today+4}
    When I undo that
    And I undo the week
    Then the household is as it was

  Scenario: A week is planned and shopped for in four calls, in walking order
    Given I have set the "aisles" of the store "Market" to "vegetables, baking, dairy"
    And I have cooked Omelette, told late for -4d
    And I have listed 2 Tomato
    When I ask which recipes there are, without basil
    Then its recipes left out are Fresh pesto
    And its items include:
      | name     | last cooked |
      | Omelette | {today-4}   |
    When I plan these meals:
      | day | recipe   | servings |
      | +1d | Pancakes | 4        |
      | +2d | Pizza    | 6        |
    And I fill the list with all that is needed
    And I look at the list for a walk through the Market
    Then its walk is Market
    And the answer lists Tomato, Flour, Butter, Eggs, Mozzarella and Sieved tomatoes
    And Grocy keeps "Vegetables\nBaking\nDairy" as the "aisles" of the store #2

  Scenario: What did you do? A row and a handle for each call
    Given I have bought these:
      | product | amount | total price |
      | Pesto   | 2      | 5           |
      | Rice    | 1      | 2           |
    And I have cooked Omelette
    And I have moved 1 Bread to the Freezer
    When I look at the history, totalled by call, 3 at a time
    Then the answer lists:
      | action | spent | to      |
      | moved  | none  | Freezer |
      | cooked | none  | none    |
      | bought | 7     | none    |
    When I remember the second item as the cooking
    And I undo the cooking
    Then Grocy has 4 Eggs
    And Grocy has 2 Pesto

  Scenario: The brief is a few lines, and says when Grocy cannot be reached
    When I run `brief`
    Then it exits with 0, showing "Expired: Yoghurt"
    And it showed "Tasks: Call the plumber (Ben)"
    Given Grocy refuses connections
    When I run `brief`
    Then it exits with 1, showing "There is no brief today. Grocy cannot be reached."

  Scenario: A quiet day has no brief
    Given Grocy is new and empty
    When I run `brief`
    Then it exits with 0
    And it printed nothing
