@previewed
Feature: Products and their children
  A family is used in one order, opened first and then first due, whichever tool takes from it.

  Scenario Outline: The child that is open and due tomorrow goes first
    Given I have bought 1 White chocolate, due +1d
    And I have opened 1 White chocolate
    And I have written down the recipe Mousse, using 1 Chocolate
    And someone else has set the product of the chore #2 to #17
    When I <request>
    Then it is done
    And Grocy has 3 Dark chocolate
    And there is no stock entry of White chocolate, marked open

    Examples:
      | request                           |
      | cook Mousse                       |
      | use 1 Chocolate, or a substitute  |
      | do the chore "Run the dishwasher" |

  Scenario: A meal with the parent, and then one with a child, can both be cooked
    Given I have written down the recipe Mousse, using 2 Chocolate
    And I have written down the recipe Brownies, using 3 Dark chocolate
    And I have planned Mousse for +1d
    And I have planned Brownies for +2d
    When I fill the list for the meal plan
    Then the answer lists 2 Piece of Dark chocolate
    When I fill the list for the meal plan
    Then nothing needed changing
    When I buy 2 Dark chocolate
    And I cook the planned Mousse
    Then it is done
    When I cook the planned Brownies
    Then it is done

  Scenario: What is listed for a child's minimum counts toward its parent's
    Given I have used 5 Chocolate, or a substitute
    And I have set the minimum of the product "Chocolate" to 4
    And I have set the minimum of the product "Dark chocolate" to 3
    When I fill the Hardware store list with what is low
    Then the answer lists 1 Piece of Chocolate, 3 Piece of Dark chocolate and 2 Pack of Butter
    When I fill the Hardware store list with what is low
    Then nothing needed changing

  Scenario: A parent's own stock is opened, though Grocy miscounts what is open of its child
    Given I have created a product "Chips", kept in the Pantry, stocked in Gram, with the parent Sugar
    And I have declared that for Chips 1 Pack is 100 Gram
    And I have bought 100 Chips, due never
    And I have opened 100 Chips
    When I open 1 Sugar
    Then it is done
    And there is one stock entry of Sugar, marked open, with an amount of 1
    And Grocy has 2 Sugar
