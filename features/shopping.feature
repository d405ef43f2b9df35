@previewed
Feature: Shopping lists

  Scenario: Kilograms are stored as grams and read back as kilograms
    When I list 2 kg of Flour
    Then there is one list item of Flour, with an amount of 2000, written in Kilogram
    When I look at the list
    Then its items include:
      | name  | amount | unit     | group  |
      | Flour | 2      | Kilogram | Baking |
    When I change flour on the list to "3 kg"
    Then it is done
    And there is one list item of Flour, with an amount of 3000, written in Kilogram

  Scenario: Adding again keeps the note
    When I list 2 Butter
    Then the answer lists:
      | name   | amount | added | note   |
      | Butter | 3      | 2     | salted |
    And Butter is listed as:
      | amount | note   |
      | 3      | salted |
    When I list Butter, with the note "Irish"
    Then there is one list item of Butter, with an amount of 3, with the note "salted"
    And there is one list item of Butter, with an amount of 1, with the note "Irish"

  Scenario: What is no product goes on as text, and an amount that does not convert stays in the note
    When I list these:
      | product      | amount | unit  |
      | Napkins      | 2      |       |
      | Mince        | 2      | trays |
      | Butter       | 200    | g     |
      | Butter       | 200    | g     |
      | Flour        | 2      | bags  |
      | Coffee beans |        |       |
    Then it is done
    And it warns "Napkins, Mince"
    And the list items are:
      | product      | amount | note              |
      | Butter       | 1      | salted            |
      | none         | 2      | Light bulbs       |
      | none         | 2      | Napkins           |
      | none         | 1      | "Mince\\n2 trays" |
      | Butter       | 1      | 400 g             |
      | Flour        | 0      | 2 bags            |
      | Coffee beans | 0      | none              |
    When I list 4099999999990
    Then it is refused with NO_MATCH

  Scenario: A new list and a new product are made on the way, and a pack size is kept
    Given I note Grocy's products table
    When I list 2 cans of Chickpeas, each 400 g, on the Party list
    Then it is refused with NO_MATCH, saying "create_missing"
    When I list 2 cans of Chickpeas, each 400 g, on the Party list, creating what is missing
    Then it is done
    And the answer lists 2 Can of Chickpeas
    And there is one list item of Chickpeas, with an amount of 800, on the Party list
    When I undo that
    Then it is done
    And Grocy's products table is as it was
    When I list 2 Bunch of Tomato, each 5 pieces
    Then there is one list item of Tomato, with an amount of 10, written in Bunch

  Scenario: Working on the second list never touches the first
    When I list 5 Butter, on the Hardware store list
    And I fill the Hardware store list with what is overdue
    And I tick off Butter on the Hardware store list
    And I clear done items from the Hardware store list
    And I take light bulbs off the Hardware store list
    Then it is done
    And the list items are:
      | list           | product       | amount | done |
      | Groceries      | Butter        | 1      | no   |
      | Hardware store | Crème fraîche | 1      | no   |
      | Hardware store | Yoghurt       | 1      | no   |
    When I take #1 off the Hardware store list
    Then it is refused with NOT_FOUND
    When I clear all items from the Hardware store list
    Then the list items are:
      | list      | product | amount | note   | done |
      | Groceries | Butter  | 1      | salted | no   |

  Scenario: With several lists and no usual one, the first is meant and the others are named
    Given no shopping list is the default
    When I look at the list
    Then the answer lists Butter
    And its list is Groceries
    And its other lists are:
      | name           | open items |
      | Hardware store | 1          |
    When I list 1 Rice
    Then there is one list item of Rice, on the Groceries list
    When I clear all items from the list
    Then it is refused with AMBIGUOUS_NAME
    And its candidates are Groceries and Hardware store

  Scenario: An item is found on whichever list has it, unless a list is named
    When I tick off light bulbs on the Groceries list
    Then it is refused with NO_MATCH
    When I tick off light bulb
    Then it is done
    And its list is Hardware store
    And there is one list item marked done, on the Hardware store list
    When I take light bulbs off the list
    Then it is done
    And there are no list items on the Hardware store list

  Scenario: A receipt ticks off text items on any list, and says what is left
    Given I have listed these:
      | text    |
      | egg     |
      | Milk    |
      | Candles |
    And I have set up Light bulbs in Piece for the Cellar
    And I note Grocy's shopping_list table
    When I buy these, ticking it off:
      | product     | amount |
      | Eggs        | 6      |
      | Oat milk    | 1      |
      | Light bulbs | 2      |
    Then it is done
    And its items left to buy are Butter, Milk and Candles
    And there are 2 list items marked done
    When I undo that
    Then Grocy's shopping_list table is as it was

  Scenario: Filling counts a text item as its product, and makes it that if more is needed
    Given I have listed these:
      | text   | amount | note  |
      | eggs   | 2      | brown |
      | Yeast  |        |       |
    And I note Grocy's shopping_list table
    When I fill the list to cook Omelette for 3
    Then it is done
    And there is one list item of Eggs, with an amount of 5, with the note "brown\nfor Omelette (serves 3)"
    And there are 3 list items on the Groceries list
    When I undo that
    Then it is done
    And there is one list item with the note "eggs\nbrown", with an amount of 2
    And there are no list items of Eggs

  Scenario: Two recipes add up, and the same one twice adds nothing
    When I fill the list to cook Omelette for 2
    And I fill the list to cook Pancakes
    Then there is one list item of Eggs, with an amount of 6
    When I fill the list to cook Omelette for 2
    Then nothing needed changing
    When I fill the list to cook Pancakes
    Then nothing needed changing
    When I look at the list
    Then its items include:
      | name | amount | unit  | packs to buy | pack |
      | Eggs | 6      | Piece | 1            | Pack |
    When I export the list as markdown
    Then its document is …1 Pack Eggs (6 Piece needed

  Scenario: One call lists the week's meals, and what keeps the minimums after them
    Given I have written down the recipe Shortbread, using 2 Butter
    And I have planned Shortbread for tomorrow
    And I have planned Pizza for +2d
    When I fill the list with all that is needed
    Then it is done
    And there is one list item of Butter, with an amount of 4
    And there is one list item of Mozzarella, with an amount of 2
    When I fill the list with all that is needed
    Then nothing needed changing

  Scenario: What was ticked in the shop is not listed again before its receipt is booked
    When I fill the list to cook Pizza
    And I tick off Mozzarella
    And I fill the list to cook Pizza
    Then nothing needed changing
    And it warns "counted as bought: Mozzarella"
    When I plan Pizza for tomorrow
    And I fill the list with all that is needed
    Then it warns "counted as bought: Mozzarella"

  Scenario: Cooking asks for the receipt of what was ticked in the shop
    When I fill the list to cook Pizza
    And I tick off Mozzarella
    And the agent calls recipe_cook with {"recipe": "Pizza", "allow_partial": true}
    Then it is refused with CHECK_NEEDED, saying "not booked as bought: Mozzarella"
    When the agent calls recipe_cook with {"recipe": "Pizza", "allow_partial": true, "confirmed": true}
    Then it is done
    When I fill the list to cook Pizza
    Then Mozzarella is still to buy

  Scenario: What was ticked off is listed again when it runs low
    Given I have bought 2 Butter, ticking it off
    And I have cooked Omelette
    And I have used 1 Butter
    When I fill the list with what is low
    Then Butter is listed as:
      | amount | done |
      | 1      | yes  |
      | 1      | no   |

  Scenario: Where Grocy lists what runs low by itself, a ticked item does not stand in the way
    Given Grocy's database was changed by: INSERT INTO user_settings (user_id, key, value) VALUES (1, 'shopping_list_auto_add_below_min_stock_amount', '1'), (1, 'shopping_list_auto_add_below_min_stock_amount_list_id', '1')
    And I have written down the recipe Shortbread, using 2 Butter
    And I have bought 3 Butter, ticking it off
    When I cook Shortbread
    Then it is done
    And it warns "Low, so it is on Groceries again: Butter"
    And there is one list item of Butter, with an amount of 1, not marked done
    When I undo that
    Then it is done
    And there are no list items not marked done, of Butter

  Scenario Outline: However a ticked product runs low, it is listed again
    Given Grocy's database was changed by: INSERT INTO user_settings (user_id, key, value) VALUES (1, 'shopping_list_auto_add_below_min_stock_amount', '1'), (1, 'shopping_list_auto_add_below_min_stock_amount_list_id', '1')
    And I have bought 3 Butter, ticking it off
    When I <request>
    Then there is one list item of Butter, with an amount of 1, not marked done
    When I undo that
    Then there are no list items not marked done, of Butter

    Examples:
      | request        |
      | use 2 Butter   |
      | count 2 Butter |

  Scenario: The last eggs are used and listed in one call, and the butter is listed already
    When I use these:
      | product | all | to list |
      | Eggs    | yes | yes     |
      | Butter  | yes | yes     |
    Then the answer lists:
      | name   | listed on   |
      | Eggs   | Groceries   |
      | Butter | Groceries   |
    And there is one list item of Eggs, with an amount of 10
    And there is one list item of Butter, with an amount of 1
    When I undo that
    Then Grocy has 4 Eggs
    And there is no list item of Eggs

  Scenario: Two planned meals share the eggs in stock
    Given I have planned these meals:
      | day      | recipe   |
      | tomorrow | Omelette |
      | +2d      | Omelette |
    When I fill the Hardware store list for the meal plan
    Then it is done
    And the answer lists 2 Piece of Eggs
    And Eggs are listed as:
      | list           | amount |
      | Hardware store | 2      |
    When I fill the Hardware store list for the meal plan
    Then nothing needed changing
    And the answer lists nothing
    And nothing was written

  Scenario: A receipt ticks its items off, and its undo puts them back
    When I buy 1 Butter, ticking it off
    Then Butter is ticked off
    When I look at the list
    Then the answer lists nothing
    And no page follows
    When I undo that
    Then it is done
    And Butter is still to buy
    And Grocy has 1 Butter

  Scenario: Buying a child product ticks off its parent, once its own item is covered
    Given I have listed 2 Chocolate
    And I have listed 1 Dark chocolate
    When I buy 1 Dark chocolate, ticking it off
    Then Chocolate is still to buy
    Given I have listed 1 White chocolate
    When I buy 2 White chocolate, ticking it off
    Then its items include:
      | ticked off |
      | yes        |
    And there is one list item of Chocolate, with an amount of 1, not marked done

  Scenario: Two lines of a receipt each take their part of an item, and are undone in any order
    Given I have listed 24 Lemonade
    When I buy these, ticking it off:
      | product  | amount |
      | Lemonade | 6      |
      | Lemonade | 4      |
    Then it is done
    And there is one list item of Lemonade, with an amount of 14, not marked done
    When I remember the first item as the six
    And I remember the second item as the four
    And I undo the six
    Then there is one list item of Lemonade, with an amount of 20, not marked done
    When I undo the four
    Then there is one list item of Lemonade, with an amount of 24, not marked done

  Scenario: An item that two lines have bought is open again after their undo
    Given I have listed 12 Lemonade
    And I note Grocy's shopping_list table
    And I have bought these, ticking it off:
      | product  | amount |
      | Lemonade | 8      |
      | Lemonade | 4      |
    When I undo that
    Then Grocy's shopping_list table is as it was
    When I buy these, ticking it off:
      | product  | amount |
      | Lemonade | 8      |
      | Lemonade | 4      |
    Then Lemonade is ticked off
    When I remember the first item as the eight
    And I remember the second item as the four
    And I undo the eight
    Then it is done
    And there is one list item of Lemonade, with an amount of 8, not marked done
    When I undo the four
    Then there are 2 list items of Lemonade, not marked done

  Scenario: A recipe that lacks nothing holds its eggs until it is cooked
    When I fill the list to cook Omelette
    Then it is done
    And there is one list item marked done
    When I fill the list to cook Omelette
    Then nothing needed changing
    When I fill the list to cook Pancakes
    Then the answer lists 3 Piece of Eggs
    When I undo that
    And I cook Omelette
    And I buy 3 pieces of Eggs
    And I fill the list to cook Pancakes
    Then there is no list item of Eggs

  Scenario: A key word finds a text item, and a product's own name finds no other product
    When the agent calls shopping_add with {"items": [{"text": "toilet paper"}, {"product": "Sieved tomatoes"}]}
    And the agent calls shopping_update with {"item": "paper", "done": true}
    Then it is done
    When the agent calls shopping_remove with {"item": "tomatoes"}
    Then it is refused with NO_MATCH, saying "Tomato is not listed"

  Scenario: What was ticked in the shop does not tick another list too
    When I list 2 Mozzarella
    And I list 2 Mozzarella, on the Hardware store list
    And I tick off Mozzarella on the Groceries list
    And the agent calls stock_add with {"product": "Mozzarella", "amount": 3, "tick_off": true}
    And I clear done items from the Groceries list
    Then there is one list item of Mozzarella, on the Hardware store list, with an amount of 1

  Scenario: What was ticked in the shop does not tick another sort too
    When the agent calls shopping_add with {"items": [{"product": "Mozzarella", "amount": 1}, {"product": "Mozzarella", "amount": 1, "note": "vegan"}]}
    And the agent calls shopping_update with {"item": "#4", "done": true}
    And the agent calls stock_add with {"product": "Mozzarella", "amount": 1, "tick_off": true}
    And I clear done items from the Groceries list
    Then there is one list item of Mozzarella, with an amount of 1

  Scenario: What was listed again after its tick in the shop stays open
    When I list 2 Mozzarella
    And I tick off Mozzarella
    And I list 1 Mozzarella
    And the agent calls stock_add with {"product": "Mozzarella", "amount": 2, "tick_off": true}
    And I clear done items from the Groceries list
    Then there is one list item of Mozzarella, with an amount of 1

  Scenario: An old receipt leaves open what was listed days after it
    When I list 1 Mozzarella
    And the agent calls stock_add with {"product": "Mozzarella", "amount": 1, "purchased": "-3d", "tick_off": true}
    And I clear done items from the Groceries list
    Then there is one list item of Mozzarella, with an amount of 1
