@previewed
Feature: Shopping lists

  Scenario: Half a pack stays half a pack
    When I list 0.5 Sugar
    Then it is done
    And there is one list item of Sugar, with an amount of 0.5, on the Groceries list

  Scenario: Kilograms are stored as grams and read back as kilograms
    When I list 2 kg of Flour
    Then there is one list item of Flour, with an amount of 2000, written in Kilogram
    When I look at the list
    Then its items include:
      | name  | amount | unit     | group  |
      | Flour | 2      | Kilogram | Baking |
    When I change flour on the list to 3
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
    Then there is one list item of Butter, with an amount of 4, with the note "salted\nIrish"

  Scenario: With no amount it is one purchase unit, and other things go on as text
    When I list these:
      | product | text    | amount | note |
      | Eggs    |         |        |      |
      |         | Candles | 12     | red  |
    Then it is done
    And there is one list item of Eggs, with an amount of 10, written in Pack
    And there is one list item with the note "Candles\nred", with an amount of 12
    When I list 1 Napkins
    Then it is refused with NO_MATCH, saying "give it as text"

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

  Scenario: With several lists and no default, the agent has to ask
    Given no shopping list is the default
    When I list 1 Rice
    Then it is refused with AMBIGUOUS_NAME
    And its candidates are Groceries and Hardware store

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

  Scenario Outline: A list is filled with what is really lacking
    When I fill the list <how>
    Then it is done
    And there is one list item of <product>, with an amount of <amount>
    And there are <items> list items on the Groceries list

    Examples:
      | how                  | product | amount | items |
      | with what is low     | Butter  | 2      | 1     |
      | with what is expired | Yoghurt | 1      | 2     |
      | to cook Pizza for 8  | Flour   | 500    | 5     |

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

  Scenario: A ticked item is not added to
    Given I have ticked off Butter
    When I list 2 Butter
    Then Butter is listed as:
      | amount | done |
      | 1      | yes  |
      | 2      | no   |

  Scenario: Ticking off less than was listed says so
    Given I have listed 2 Butter
    When I buy 1 Butter, ticking it off
    Then it warns "1 Pack of the 3 Pack"

  Scenario: A listed child product counts toward its parent in a recipe
    Given I have written down the recipe Mousse, using 9 Chocolate
    And I have listed 3 Dark chocolate
    When I fill the list to cook Mousse
    Then there is one list item of Chocolate, with an amount of 1

  Scenario: Buying a child product ticks off its parent, once its own item is covered
    Given I have listed 2 Chocolate
    And I have listed 1 Dark chocolate
    When I buy 1 Dark chocolate, ticking it off
    Then Chocolate is still to buy
    Given I have listed 1 White chocolate
    When I buy 2 White chocolate, ticking it off
    Then it warns "only 1 Piece of the 2"
    And its items include:
      | ticked off |
      | yes        |
    And Chocolate is ticked off

  Scenario: A note is text, even if it reads as the same number
    When I change Butter on the list to 1, with the note "1.10"
    And I change Butter on the list to 1, with the note "1.1"
    Then it is done
    And there is one list item of Butter, with the note "1.1"
