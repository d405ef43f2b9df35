Feature: Recipes and the meal plan

  Scenario: Cooking for two uses the amounts for two, and can be undone
    Given I note Grocy's recipes table
    When the agent calls recipe_cook with {"recipe": "Pancakes", "servings": 2}
    Then it is done
    And Grocy has 2 Eggs
    And Grocy has 1300 Flour
    And Grocy has 6.5 Milk
    And Grocy has 3 stock_log rows with {"recipe": "Pancakes"}
    And Grocy's recipes table is as it was
    When I undo that
    Then it is done
    And Grocy has 4 Eggs
    And Grocy has 1500 Flour
    And Grocy has 7 Milk

  Scenario: A short ingredient stops the cooking, unless that is allowed
    When the agent calls recipe_cook with {"recipe": "Pizza"}
    Then it is refused with INSUFFICIENT_STOCK, saying "Mozzarella"
    And Grocy has 1500 Flour
    When the agent calls recipe_cook with {"recipe": "Pizza", "allow_partial": true}
    Then it is done
    And the answer has {"lacked": [{"name": "Mozzarella", "amount": 2}]}
    And Grocy has 1000 Flour
    And Grocy has 1 Sieved tomatoes

  Scenario: A product that is listed twice is needed twice
    Given the agent has called recipe_save with {"name": "Egg on egg", "ingredients": [{"product": "Eggs", "amount": 3, "group": "Base"}, {"product": "Eggs", "amount": 2, "group": "Top"}]}
    When the agent calls recipe_list with {"cookable": false, "ingredient": "Eggs"}
    Then the answer has {"items": [{"name": "Egg on egg", "lacks": [{"name": "Eggs", "amount": 1}]}]}

  Scenario: A planned meal is cooked once, and its undo names the product that stays
    When the agent calls recipe_cook with {"meal": "Fresh pesto"}
    Then it is done
    And the answer has {"produced": {"name": "Pesto", "amount": 2}}
    And Grocy has one meal_plan row with {"done": 1}
    And Grocy has one stock row with {"product": "Pesto", "amount": 2, "price": 1, "best_before_date": "{today+10}"}
    When the agent calls recipe_cook with {"meal": "Fresh pesto"}
    Then it is refused with CONFLICT, saying "done already"
    When I undo that
    Then it is done
    And its stays_booked are named Pesto
    And Grocy has 1 Basil
    And Grocy has one meal_plan row with {"done": 0}
    When the agent makes the calls in to_remove_it
    Then Grocy has 0 Pesto

  Scenario: A recipe is scaled, with its included recipe and its instructions as text
    When the agent calls recipe_get with {"recipe": "pizza", "servings": 4}
    Then the answer has {"cookable": false, "lacks": [{"name": "Mozzarella", "amount": 4}], "includes": [{"name": "Pizza dough", "servings": 4}], "instructions": "…2. Bake it hot."}
    And its ingredients/items include {"name": "Flour", "amount": 1000, "unit": "Gram", "in_stock": 1500, "from_recipe": "Pizza dough"}
    When the agent calls recipe_get with {"recipe": "Omelette"}
    Then the answer has {"cost": 0.75, "calories_per_serving": 210}

  Scenario: A recipe is saved in one call
    When the agent calls recipe_save with:
      """
      {"name": "Calzone", "servings": 2, "includes": [{"recipe": "Pizza dough", "servings": 1}],
       "ingredients": [{"product": "Flour", "amount": 0.1, "unit": "kg", "note": "to dust"}, {"product": "Olive oil"}]}
      """
    Then it is done
    And Grocy's recipes_pos rows with {"recipe": "Calzone"} are:
      | product   | amount | unit     | note    | only_check_single_unit_in_stock |
      | Flour     | 100    | Kilogram | to dust | 0                               |
      | Olive oil | 0      | Litre    |         | 1                               |
    And Grocy has one recipes_nestings row with {"recipe": "Calzone", "includes_recipe_id": 3, "servings": 1}
    And each of these calls answers as shown:
      | tool        | arguments                                                    | code             | saying         |
      | recipe_save | {"name": "calzone"}                                          | CONFLICT         | exists already |
      | recipe_save | {"recipe": "Pizza dough", "includes": [{"recipe": "Pizza"}]} | INVALID_ARGUMENT | include itself |
      | recipe_save | {"recipe": "Pizza", "remove": ["Eggs"]}                      | NO_MATCH         | Eggs           |

  Scenario: Adding one ingredient changes nothing else
    Given I note Grocy's recipes table
    When the agent calls recipe_save with {"recipe": "Pancakes", "ingredients": [{"product": "Sugar", "amount": 50, "unit": "g"}]}
    Then it is done
    And it sent 1 write
    And Grocy's recipes table is as it was
    And Grocy's recipes_pos rows with {"recipe": "Pancakes"} are:
      | id | product | amount | note   | round_up |
      | 2  | Eggs    | 4      |        | 1        |
      | 3  | Flour   | 400    | sifted | 0        |
      | 4  | Milk    | 1      |        | 0        |
      | 10 | Sugar   | 0.05   |        | 0        |
    When the agent calls recipe_save with {"recipe": "Pancakes", "ingredients": [{"product": "Flour", "amount": 450}], "remove": "Sugar"}
    Then Grocy has one recipes_pos row with {"recipe": "Pancakes", "amount": 450, "note": "sifted"}
    And Grocy has 3 recipes_pos rows with {"recipe": "Pancakes"}

  Scenario: A deleted recipe leaves no ingredients behind
    When I delete the recipes record "Pizza"
    Then it is done
    And the answer has {"deleted_with_it": {"recipe_ingredients": 2, "recipe_includes": 1}}
    And Grocy has no recipes_pos rows with {"recipe_id": 4}
    And Grocy has no recipes_nestings rows with {"recipe_id": 4}

  Scenario: Grocy's hidden meal-plan recipes never show, whatever their ids
    Given the agent has called meal_plan_add with {"items": [{"day": "tomorrow", "recipe": "Pizza"}, {"day": "tomorrow", "product": "Äpfel", "amount": 2}]}
    And Grocy's database was changed by: DELETE FROM recipes WHERE id IN (1, 2, 3); UPDATE recipes SET id = 3 WHERE id = (SELECT MIN(id) FROM recipes)
    Then Grocy has one recipes row with {"id": 3, "type": "…mealplan"}
    When the agent calls recipe_list
    Then its items are named Fresh pesto, Pizza
    When the agent calls record_list with {"entity": "recipes"}
    Then its items are named Pizza, Fresh pesto
    When the agent calls record_list with {"entity": "recipe_ingredients"}
    Then the answer has {"items": [{"recipe_id": {"name": "Pizza"}}, {"recipe_id": {"name": "Pizza"}}, {"recipe_id": {"name": "Fresh pesto"}}]}
    When the agent calls recipe_get with {"recipe": "#3"}
    Then it is refused with NOT_FOUND

  Scenario: A copy keeps what Grocy's own copy would lose
    When the agent calls record_create with {"entity": "recipes", "copy_from": "Pancakes", "fields": {"name": "Crêpes"}}
    Then it is done
    And Grocy has one recipes row with {"name": "Crêpes", "base_servings": 4, "description": "<p>Whisk, rest, fry.</p>"}
    And Grocy's recipes_pos rows with {"recipe": "Crêpes"} are:
      | product | amount | round_up |
      | Eggs    | 4      | 1        |
      | Flour   | 400    | 0        |
      | Milk    | 1      | 0        |

  Scenario: A week is planned in one call, and a meal is moved
    When the agent calls meal_plan_add with:
      """
      {"items": [{"day": "friday", "recipe": "Pizza", "servings": 4, "section": "dinner"},
                 {"day": "+1d", "product": "Flour", "amount": 0.2, "unit": "kg"}, {"day": "+2d", "note": "Out for dinner"}]}
      """
    Then it is done
    And Grocy's meal_plan rows are:
      | day           | type    | recipe_servings | product_amount | note           | section_id |
      | {today}       | recipe  | 2               | 0              |                | 2          |
      | {next friday} | recipe  | 4               | 0              |                | 2          |
      | {today+1}     | product | 1               | 200            |                | -1         |
      | {today+2}     | note    | 1               | 0              | Out for dinner | -1         |
    When I change the meal_plan record "Pizza" to {"day": "+9d"}
    Then Grocy has one meal_plan row with {"recipe": "Pizza", "day": "{today+9}", "recipe_servings": 4}

  Scenario: Markup in instructions stays text
    When the agent calls recipe_save with {"recipe": "Omelette", "instructions": "Heat to <80 °C & stir.\n\n  <script>alert(1)</script> &lt;b&gt;"}
    Then it is done
    And Grocy has one recipes row with {"description": "<p>Heat to &#60;80 °C &#38; stir.<br /><br />  &#60;script&#62;alert(1)&#60;/script&#62; &#38;lt;b&#38;gt;</p>"}
    When the agent calls recipe_get with {"recipe": "Omelette"}
    Then the answer has {"instructions": "Heat to <80 °C & stir.\n\n  <script>alert(1)</script> &lt;b&gt;"}

  Scenario: Long instructions continue at an offset
    Given the agent has called recipe_save with {"recipe": "Omelette", "instructions": "{6000 letters}The end."}
    When the agent calls recipe_get with {"recipe": "Omelette"}
    Then the answer has {"text_offset": 6000}
    When the agent calls recipe_get with {"recipe": "Omelette", "text_offset": 6000}
    Then the answer has {"instructions": "The end.", "text_offset": null}

  Scenario: A bare amount for a line that is written in another unit is asked about
    Given the agent has called recipe_save with {"recipe": "Omelette", "ingredients": [{"product": "Sugar", "amount": 10, "unit": "g"}]}
    When the agent calls recipe_save with {"recipe": "Omelette", "ingredients": [{"product": "Sugar", "amount": 15}]}
    Then it is refused with UNIT_NEEDED
    And its candidates are named Gram, Pack

  Scenario: Stock that Grocy priced at 0 leaves a recipe's cost incomplete
    Given the agent has called recipe_save with {"name": "Salad", "ingredients": [{"product": "Tomato", "amount": 1}, {"product": "Potatoes", "amount": 1}]}
    And I have used 6 Tomato
    When I count 4 Tomato
    And the agent calls recipe_get with {"recipe": "Salad"}
    Then the answer has {"cost": 2, "cost_incomplete": true}

  Scenario: Cooking a meal of another day says which day it was planned for
    Given the agent has called meal_plan_add with {"items": [{"day": "+6d", "recipe": "Omelette"}]}
    When the agent calls recipe_cook with {"meal": "Omelette"}
    Then it is done
    And it warns "planned for {today+6}"

  Scenario: An ingredient moves to another group, and one of two lines is removed by its id
    Given the agent has called recipe_save with {"name": "Cake", "ingredients": [{"product": "Eggs", "amount": 3, "group": "Base"}]}
    When the agent calls recipe_save with {"recipe": "Cake", "ingredients": [{"product": "Eggs", "group": "Top"}]}
    Then Grocy has one recipes_pos row with {"recipe": "Cake"}
    And Grocy has one recipes_pos row with {"recipe": "Cake", "amount": 3, "ingredient_group": "Top"}
    When the agent calls recipe_save with {"recipe": "Cake", "ingredients": [{"product": "Eggs", "amount": 1, "group": "Glaze"}]}
    And the agent calls recipe_save with {"recipe": "Cake", "remove": ["Eggs"]}
    Then it is refused with AMBIGUOUS_NAME, saying "record_delete"
    When I remember /candidates/1/ingredient_id as the line
    And I delete the recipe_ingredients record "{line}"
    Then Grocy has no recipes_pos rows with {"ingredient_group": "Glaze"}
