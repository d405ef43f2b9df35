Feature: Shopping lists

  Scenario: Half a pack stays half a pack
    When I list 0.5 Sugar
    Then it is done
    And Grocy has one shopping_list row with {"product": "Sugar", "amount": 0.5, "list": "Groceries"}

  Scenario: Kilograms are stored as grams and read back as kilograms
    When I list 2 kg of Flour
    Then Grocy has one shopping_list row with {"product": "Flour", "amount": 2000, "unit": "Kilogram"}
    When the agent calls shopping_list
    Then its items include {"name": "Flour", "amount": 2, "unit": "Kilogram", "group": "Baking"}
    When the agent calls shopping_update with {"items": [{"item": "flour", "amount": 3}]}
    Then it is done
    And Grocy has one shopping_list row with {"product": "Flour", "amount": 3000, "unit": "Kilogram"}

  Scenario: Adding again keeps the note
    When I list 2 Butter
    Then the answer has {"items": [{"name": "Butter", "amount": 3, "added": 2, "note": "salted"}]}
    And Grocy's shopping_list rows with {"product": "Butter"} are:
      | amount | note   |
      | 3      | salted |
    When the agent calls shopping_add with {"items": [{"product": "Butter", "note": "Irish"}]}
    Then Grocy has one shopping_list row with {"product": "Butter", "amount": 4, "note": "salted\nIrish"}

  Scenario: With no amount it is one purchase unit, and other things go on as text
    When the agent calls shopping_add with {"items": [{"product": "Eggs"}, {"text": "Candles", "amount": 12, "note": "red"}]}
    Then it is done
    And Grocy has one shopping_list row with {"product": "Eggs", "amount": 10, "unit": "Pack"}
    And Grocy has one shopping_list row with {"note": "Candles\nred", "amount": 12}
    When I list 1 Napkins
    Then it is refused with NO_MATCH, saying "give it as text"

  Scenario: Working on the second list never touches the first
    When the agent calls shopping_add with {"list": "Hardware store", "items": [{"product": "Butter", "amount": 5}]}
    And the agent calls shopping_fill with {"list": "Hardware store", "source": "overdue"}
    And the agent calls shopping_update with {"list": "Hardware store", "items": [{"item": "Butter", "done": true}]}
    And the agent calls shopping_remove with {"list": "Hardware store", "clear": "done"}
    And the agent calls shopping_remove with {"list": "Hardware store", "items": [{"item": "light bulbs"}]}
    Then it is done
    And Grocy's shopping_list rows are:
      | list           | product       | amount | done |
      | Groceries      | Butter        | 1      | 0    |
      | Hardware store | Crème fraîche | 1      | 0    |
      | Hardware store | Yoghurt       | 1      | 0    |
    When the agent calls shopping_remove with {"list": "Hardware store", "items": [{"item": "#1"}]}
    Then it is refused with NOT_FOUND
    When the agent calls shopping_remove with {"list": "Hardware store", "clear": "all"}
    Then Grocy's shopping_list rows are:
      | list      | product | amount | note   | done |
      | Groceries | Butter  | 1      | salted | 0    |

  Scenario: With several lists and no default, the agent has to ask
    Given the profile has {"default_list": null}
    When I list 1 Rice
    Then it is refused with AMBIGUOUS_NAME
    And its candidates are named Groceries, Hardware store

  Scenario: Two planned meals share the eggs in stock
    Given the agent has called meal_plan_add with {"items": [{"day": "tomorrow", "recipe": "Omelette"}, {"day": "+2d", "recipe": "Omelette"}]}
    When the agent calls shopping_fill with {"source": "meal_plan", "list": "Hardware store"}
    Then it is done
    And the answer has {"items": [{"name": "Eggs", "amount": 2, "unit": "Piece"}]}
    And Grocy's shopping_list rows with {"product": "Eggs"} are:
      | list           | amount |
      | Hardware store | 2      |
    When the agent calls shopping_fill with {"source": "meal_plan", "list": "Hardware store"}
    Then the answer has {"status": "done", "changed": false, "items": []}
    And nothing was written

  Scenario Outline: A list is filled with what is really lacking
    When the agent calls shopping_fill with <arguments>
    Then it is done
    And Grocy has one shopping_list row with {"product": "<product>", "amount": <amount>}
    And Grocy has <rows> shopping_list rows with {"list": "Groceries"}

    Examples:
      | arguments                                              | product | amount | rows |
      | {"source": "low_stock"}                                | Butter  | 2      | 1    |
      | {"source": "expired"}                                  | Yoghurt | 1      | 2    |
      | {"source": "recipe", "recipe": "Pizza", "servings": 8} | Flour   | 500    | 5    |

  Scenario: A receipt ticks its items off, and its undo puts them back
    When the agent calls stock_add with {"items": [{"product": "Butter", "amount": 1}], "tick_off": true}
    Then Grocy has one shopping_list row with {"product": "Butter", "done": 1}
    When the agent calls shopping_list
    Then the answer has {"has_more": false, "items": []}
    When I undo that
    Then it is done
    And Grocy has one shopping_list row with {"product": "Butter", "done": 0}
    And Grocy has 1 Butter

  Scenario: A ticked item is not added to
    Given the agent has called shopping_update with {"items": [{"item": "Butter", "done": true}]}
    When I list 2 Butter
    Then Grocy's shopping_list rows with {"product": "Butter"} are:
      | amount | done |
      | 1      | 1    |
      | 2      | 0    |

  Scenario: Ticking off less than was listed says so
    Given I have listed 2 Butter
    When the agent calls stock_add with {"items": [{"product": "Butter", "amount": 1}], "tick_off": true}
    Then it warns "1 Pack of the 3 Pack"

  Scenario: A listed child product counts toward its parent in a recipe
    Given the agent has called recipe_save with {"name": "Mousse", "ingredients": [{"product": "Chocolate", "amount": 9}]}
    And I have listed 3 Dark chocolate
    When the agent calls shopping_fill with {"source": "recipe", "recipe": "Mousse"}
    Then Grocy has one shopping_list row with {"product": "Chocolate", "amount": 1}

  Scenario: Buying a child product ticks off its parent, once its own item is covered
    Given I have listed 2 Chocolate
    And I have listed 1 Dark chocolate
    When the agent calls stock_add with {"items": [{"product": "Dark chocolate", "amount": 1}], "tick_off": true}
    Then Grocy has one shopping_list row with {"product": "Chocolate", "done": 0}
    Given I have listed 1 White chocolate
    When the agent calls stock_add with {"items": [{"product": "White chocolate", "amount": 2}], "tick_off": true}
    Then it warns "only 1 Piece of the 2"
    And its items include {"ticked_off": true}
    And Grocy has one shopping_list row with {"product": "Chocolate", "done": 1}
