@previewed
Feature: Recipes and the meal plan

  Scenario: Cooking for two uses the amounts for two, and can be undone
    Given I note Grocy's recipes table
    When I cook Pancakes for 2
    Then it is done
    And Grocy has 2 Eggs
    And Grocy has 1300 Flour
    And Grocy has 6.5 Milk
    And there are 3 bookings for the recipe Pancakes
    And Grocy's recipes table is as it was
    When I undo that
    Then it is done
    And Grocy has 4 Eggs
    And Grocy has 1500 Flour
    And Grocy has 7 Milk

  Scenario: A short ingredient stops the cooking, unless that is allowed
    When I cook Pizza
    Then it is refused with INSUFFICIENT_STOCK, saying "Mozzarella"
    And Grocy has 1500 Flour
    When I cook Pizza, with whatever there is
    Then it is done
    And its skipped ingredients are 2 Mozzarella
    And Grocy has 1000 Flour
    And Grocy has 1 Sieved tomatoes

  Scenario: A product that is listed twice is needed twice
    Given I have written down the recipe Egg on egg with these:
      | product | amount | group |
      | Eggs    | 3      | Base  |
      | Eggs    | 2      | Top   |
    When I ask which recipes with Eggs I can cook
    Then the answer lists Omelette and Pancakes
    When I read the recipe Egg on egg
    Then its shortages are 1 Eggs

  Scenario: A planned meal is cooked once, and its undo names the product that stays
    When I cook the planned Fresh pesto
    Then it is done
    And the answer shows:
      | produce | amount produced |
      | Pesto   | 2               |
    And there is one planned meal marked done
    And there is one stock entry of Pesto, with an amount of 2, priced at 1, best before {today+10}
    When I cook the planned Fresh pesto
    Then it is refused with CONFLICT, saying "done already"
    When I undo that
    Then it is done
    And Grocy has 1 Basil
    And there is one planned meal not marked done
    And Grocy has 0 Pesto

  Scenario: A recipe is scaled, with its included recipe and its instructions as text
    When I read the recipe pizza for 4
    Then the answer shows:
      | cookable | instructions     |
      | no       | …2. Bake it hot. |
    And its shortages are 4 Mozzarella
    And its included recipes are:
      | name        | servings |
      | Pizza dough | 4        |
    And its ingredients include:
      | name  | amount | unit | in stock | from recipe |
      | Flour | 1000   | Gram | 1500     | Pizza dough |
    When I read the recipe Omelette
    Then its cost is 0.75
    And its calorie count per serving is 210

  Scenario: A recipe is saved in one call
    When I write down the recipe Calzone for 2, including 1 serving of Pizza dough:
      | product   | amount | unit | note    |
      | Flour     | 0.1    | kg   | to dust |
      | Olive oil |        |      |         |
    Then it is done
    And the recipe Calzone calls for:
      | product   | amount | unit     | note    | any will do |
      | Flour     | 100    | Kilogram | to dust | no          |
      | Olive oil | 0      | Litre    | none    | yes         |
    And there is one included recipe for the recipe Calzone, bringing in #3, serving 1
    And each of these is refused:
      | request                                        | code             | saying         |
      | write down the recipe calzone                  | CONFLICT         | exists already |
      | revise the recipe Pizza dough, including Pizza | INVALID_ARGUMENT | include itself |
      | revise the recipe Pizza, dropping just Eggs    | NO_MATCH         | Eggs           |

  Scenario: Adding one ingredient changes nothing else
    Given I note Grocy's recipes table
    When I revise the recipe Pancakes, using 50 g of Sugar
    Then it is done
    And it sent 1 write
    And Grocy's recipes table is as it was
    And the recipe Pancakes calls for:
      | id | product | amount | note   | rounded up |
      | 2  | Eggs    | 4      | none   | yes        |
      | 3  | Flour   | 400    | sifted | no         |
      | 4  | Milk    | 1      | none   | no         |
      | 10 | Sugar   | 0.05   | none   | no         |
    When I revise the recipe Pancakes, using 450 Flour, dropping Sugar
    Then there is one ingredient for the recipe Pancakes, with an amount of 450, with the note "sifted"
    And there are 3 ingredients for the recipe Pancakes

  Scenario: A deleted recipe leaves no ingredients behind
    When I delete the recipe "Pizza"
    Then it is done
    And the answer shows:
      | ingredients deleted | included recipes deleted |
      | 2                   | 1                        |
    And there are no ingredients for the recipe #4
    And there are no included recipes for the recipe #4

  Scenario: Grocy's hidden meal-plan recipes never show, whatever their ids
    Given I have planned these meals:
      | day      | recipe | product | amount |
      | tomorrow | Pizza  |         |        |
      | tomorrow |        | Äpfel   | 2      |
    And Grocy's database was changed by: DELETE FROM recipes WHERE id IN (1, 2, 3); UPDATE recipes SET id = 3 WHERE id = (SELECT MIN(id) FROM recipes)
    Then there is one recipe with the id 3, with the type …mealplan
    When I ask which recipes there are
    Then the answer lists Fresh pesto and Pizza
    When I look at all recipes
    Then the answer lists Pizza and Fresh pesto
    When I look at all ingredients
    Then the answer lists:
      | recipe      |
      | Pizza       |
      | Pizza       |
      | Fresh pesto |
    When I read the recipe #3
    Then it is refused with NOT_FOUND

  Scenario: A copy keeps what Grocy's own copy would lose
    When I copy the recipe "Pancakes" as "Crêpes"
    Then it is done
    And there is one recipe "Crêpes", written for 4, described as "<p>Whisk, rest, fry.</p>"
    And the recipe Crêpes calls for:
      | product | amount | rounded up |
      | Eggs    | 4      | yes        |
      | Flour   | 400    | no         |
      | Milk    | 1      | no         |

  Scenario: A week is planned in one call, and a meal is moved
    When I plan these meals:
      | day    | recipe | servings | section | product | amount | unit | note           |
      | friday | Pizza  | 4        | dinner  |         |        |      |                |
      | +1d    |        |          |         | Flour   | 0.2    | kg   |                |
      | +2d    |        |          |         |         |        |      | Out for dinner |
    Then it is done
    And the planned meals are:
      | day           | type    | planned servings | product amount | note           | section |
      | {today}       | recipe  | 2                | 0              | none           | #2      |
      | {next friday} | recipe  | 4                | 0              | none           | #2      |
      | {today+1}     | product | 1                | 200            | none           | #-1     |
      | {today+2}     | note    | 1                | 0              | Out for dinner | #-1     |
    When I set the day of the planned meal "Pizza" to +9d
    Then there is one planned meal for the recipe Pizza, planned for {today+9}, to serve 4

  Scenario: Markup in instructions stays text
    When I revise the recipe Omelette, with the instructions "Heat to <80 °C & stir.\n\n  <script>alert(1)</script> &lt;b&gt;"
    Then it is done
    And there is one recipe described as "<p>Heat to &#60;80 °C &#38; stir.<br /><br />  &#60;script&#62;alert(1)&#60;/script&#62; &#38;lt;b&#38;gt;</p>"
    When I read the recipe Omelette
    Then its instructions read "Heat to <80 °C & stir.\n\n  <script>alert(1)</script> &lt;b&gt;"

  Scenario: Changed instructions keep their picture, their link and their list
    Given Grocy's database was changed by: UPDATE recipes SET description = '<ol><li>Bake at <b>180</b>, as <a href="https://example.org">Jo</a> does.</li></ol><p><img src="https://example.org/a.png" alt="" /></p>' WHERE id = 1
    When I revise the recipe Omelette, with the instructions "1. Bake at 200, as Jo does.\n2. Eat <now>"
    Then it is done
    And there is one recipe described as …<b>200</b>
    And there is one recipe described as …https://example.org/a.png
    And there is one recipe described as …Jo</a> does.</li><li>Eat &#60;now&#62;</li>

  Scenario: Cooking takes what is thawed, and neither what is frozen nor what has expired
    Given I have written down the recipe Raita, using 2 Yoghurt
    And Grocy's database was changed by: UPDATE stock SET location_id = 4 WHERE id = 20
    And I have bought 2 Yoghurt, due +13d
    When I cook Raita
    Then it is done
    And Grocy has 9 Yoghurt in the Freezer
    And there is one stock entry of Yoghurt, with an amount of 1, best before {today-2}

  Scenario: Stock that Grocy priced at 0 leaves a recipe's cost incomplete
    Given I have written down the recipe Salad with these:
      | product  | amount |
      | Tomato   | 1      |
      | Potatoes | 1 kg   |
    And I have used 6 Tomato
    When I count 4 Tomato
    And I read the recipe Salad
    Then the answer shows:
      | cost | cost incomplete |
      | 2    | yes             |

  Scenario: An ingredient moves to another group, and one of two lines is removed by its id
    Given I have written down the recipe Cake, using 3 Eggs under Base
    When I revise the recipe Cake, using Eggs under Top
    Then there is one ingredient for the recipe Cake
    And there is one ingredient for the recipe Cake, with an amount of 3, under Top
    When I revise the recipe Cake, using 1 Eggs under Glaze
    And I revise the recipe Cake, dropping just Eggs
    Then it is refused with AMBIGUOUS_NAME, saying "record_delete"
    When I remember the second candidate as the line
    And I delete the ingredient "{line}"
    Then there is no ingredient under Glaze

  Scenario: Amounts that cannot be counted are kept as written, and never stop the cooking
    When I write down the recipe Shakshuka for 2, with the instructions "Simmer.":
      | product    | text  | amount | amount text | unit   | optional |
      | Tomato     |       | 2-3    |             |        |          |
      | Butter     |       | 2      |             | tbsp   |          |
      | Butter     |       | 1      |             | knob   |          |
      | Saffron    |       |        | to taste    |        |          |
      | Eggs       |       | 2      | 2-3         |        |          |
      | Mozzarella |       | 1      |             |        | yes      |
      | Basil      |       | 0.5    |             |        | yes      |
      |            | water | 1      |             | glass  |          |
    Then it is done
    And it warns "Butter (2 tbsp), Butter (1 knob), Saffron (to taste)"
    And the recipe Shakshuka calls for:
      | product    | amount | amount text | any will do |
      | Tomato     | 2      | 2-3         | no          |
      | Butter     | 0      | 2 tbsp      | yes         |
      | Butter     | 0      | 1 knob      | yes         |
      | Saffron    | 0      | to taste    | yes         |
      | Eggs       | 2      | 2-3         | no          |
      | Mozzarella | 1      | none        | no          |
      | Basil      | 0.5    | none        | no          |
    When I fill the list to cook Shakshuka
    Then the answer lists 0.5 Pot of Basil
    When I cook Shakshuka
    Then it is done
    And its uncounted ingredients are Butter, Butter and Saffron
    And Grocy has 4 Tomato
    And Grocy has 2 Eggs
    And Grocy has 0.5 Basil
    When I revise the recipe Shakshuka with these:
      | product | amount | amount text | unit |
      | Saffron |        | to taste    | Gram |
      | Butter  | 1      |             | Pack |
      | Butter  | 2      |             | knob |
    Then it sent 2 writes
    And there is one ingredient of Butter, with an amount of 1, without an amount text
    And there is one ingredient of Butter, with the amount text "2 knob"
    When I revise the recipe Shakshuka, using 3 Tomato
    Then there is one ingredient of Tomato, with an amount of 3, without an amount text, not marked any will do

  Scenario: A text ingredient is dropped by a word of it, unless a product goes by that word
    Given I have revised the recipe Pancakes with these:
      | text               |
      | 1 cup water        |
      | flour for the tray |
    When I revise the recipe Pancakes, dropping just water and flour
    And I read the recipe Pancakes
    Then its text ingredients are:
      | text               |
      | flour for the tray |

  Scenario: Text ingredients and instructions are changed apart from each other
    When I revise the recipe Pancakes with these:
      | text         | amount | unit | note      |
      | water        | 1      | cup  | sparkling |
      | salt & sugar |        |      |           |
    Then it is done
    When I read the recipe Pancakes
    Then its instructions read "Whisk, rest, fry."
    When I revise the recipe Pancakes, with the instructions "Fry."
    And I revise the recipe Pancakes, dropping just "salt & sugar"
    Then it is done
    When I read the recipe Pancakes
    Then its instructions read "Fry."
    And its text ingredients are:
      | text  | amount text | note      |
      | water | 1 cup       | sparkling |

  Scenario: Cooking by name closes today's plan entry, and names the others
    Given I have planned Omelette for +2d
    And I have planned Omelette for today
    When I cook omelette
    Then it is done
    And there is one planned meal marked done, planned for {today}, for the recipe Omelette
    And its other planned meals are:
      | day       |
      | {today+2} |
    When I undo that
    Then there are no planned meals marked done

  Scenario: Three portions go into the freezer, and their undo leaves nothing behind
    Given I note Grocy's products table
    When I cook Pancakes, keeping 3 portions for the freezer until +3m
    Then it is done
    And there is one product "Pancakes", stocked in Portion
    And Grocy has 3 Pancakes in the Freezer
    And Grocy has 0 Eggs
    When I undo that
    Then it is done
    And Grocy has 4 Eggs
    And Grocy's products table is as it was

  Scenario: Leftovers are never booked as another thing of the recipe's name
    Given I have written down the recipe Rice for 2, using 1 Tomato
    When I cook Rice, keeping 1 portions for the Fridge
    Then it is refused with UNIT_NEEDED, saying "leftovers.product"
    When I cook Rice, keeping 1 portions as Cooked rice for the Fridge until +2d
    And I cook Rice, keeping 2 portions as Cooked rice until +2d
    Then it is done
    And Grocy has 3 Cooked rice in the Fridge
    And Grocy has 0 Rice

  Scenario: A meal is planned with a new section and a new product
    When I plan these meals, creating what is missing:
      | day | product | amount | unit | section   |
      | +1d | Granola | 60     | g    | Breakfast |
      | +2d | granola | 2      | oz   | breakfast |
    Then it is done
    And its new things are Breakfast and Granola
    And there are 2 planned meals of Granola, in the section #3

  @live
  Scenario: A pasted recipe goes into an empty Grocy, is shopped for, and leaves three portions
    Given Grocy is new and empty
    And I note the household
    When I write down the recipe Beef chili for 6, with the instructions "Simmer.", creating what is missing:
      | product      | text  | amount | amount text | unit    | each  | optional |
      | Ground beef  |       | 1      |             | lb      |       |          |
      | Onion        |       | 1      |             |         |       |          |
      | Garlic       |       | 3      |             | cloves  |       |          |
      | Olive oil    |       | 2      |             | tbsp    |       |          |
      | Cumin        |       | 1½     |             | tsp     |       |          |
      | Beef broth   |       | 1 1/2  |             | cups    |       |          |
      | Kidney beans |       | 2      |             | can     | 15 oz |          |
      | Tomatoes     |       | 1      |             | can     |       |          |
      | Jalapeños    |       | 2-3    |             |         |       |          |
      | Salt         |       |        | to taste    |         |       |          |
      | olive oil    |       | 1      |             | tsp     |       |          |
      | onion        |       | 1      |             | handful |       | yes      |
      | Cheddar      |       | 0.5    |             | cup     |       | yes      |
      |              | water | 1      |             | cup     |       |          |
    Then it is done
    And it warns "Salt (to taste), Onion (1 handful)"
    When I remember that as the recipe
    And I fill the list to cook Beef chili
    And I remember that as the list
    And I look at the list
    Then the answer lists:
      | name         | amount | unit  | note                        |
      | Beef broth   | none   |       | …1.5 Cup needed             |
      | Cumin        | none   |       | …1.5 Teaspoon needed        |
      | Garlic       | 3      | Clove |                             |
      | Ground beef  | 1      | Pound |                             |
      | Jalapeños    | 2      | Piece |                             |
      | Kidney beans | 2      | Can   |                             |
      | Olive oil    | none   |       | …2.333333 Tablespoon needed |
      | Onion        | 1      | Piece |                             |
      | Salt         | 1      | Piece |                             |
      | Tomatoes     | 1      | Can   |                             |
    When I buy these, ticking it off, keeping 30 days:
      | product      | amount   | unit       |
      | Beef broth   | 4        | Cup        |
      | Cumin        | 1.5      | Teaspoon   |
      | Garlic       | 3        | Clove      |
      | Ground beef  | 1        | Pound      |
      | Jalapeños    | 3        | Piece      |
      | Kidney beans | 2        | Can        |
      | Olive oil    | 2.333333 | Tablespoon |
      | Onion        | 1        | Piece      |
      | Salt         | 1        | Piece      |
      | Tomatoes     | 1        | Can        |
    And I remember that as the purchase
    And I cook Beef chili, keeping 3 portions for the Freezer until +3m
    Then it is done
    And Grocy has 3 Beef chili in the Freezer
    And there is one location "Freezer", marked freezer
    And Grocy has 2.5 Beef broth
    And Grocy has 0 Olive oil
    And Grocy has 1 Salt
    When I undo that
    And I undo the purchase
    And I undo the list
    And I undo the recipe
    Then it is done
    And the household is as it was

  @live
  Scenario: One undo takes a pasted recipe and all that it needed out again
    Given Grocy is new and empty
    And I note the household
    When I write down the recipe Chili, creating what is missing:
      | product | amount | unit   | each  | location |
      | Beans   | 2      | can    | 15 oz | Pantry   |
      | Garlic  | 2-3    | cloves |       |          |
      | Thyme   | 2      | sprigs |       |          |
    Then it is done
    When I undo that
    Then it is done
    And the household is as it was

  Scenario: A planned meal stays the whole recipe when its servings are corrected, and then holds what was cooked
    When the agent calls meal_plan_add with {"day": "today", "recipe": "Omelette"}
    And the agent calls recipe_save with {"recipe": "Omelette", "servings": 2, "scale": false}
    Then it is done
    And there is one planned meal for the recipe Omelette, planned for {today}, to serve 2
    When the agent calls recipe_cook with {"recipe": "Omelette", "servings": 1}
    Then there is one planned meal for the recipe Omelette, planned for {today}, to serve 1
