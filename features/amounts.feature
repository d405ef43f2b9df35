@previewed
Feature: Amounts
  A figure that is shown can be sent back, and Grocy's floats leave no crumb and refuse nothing.

  Scenario Outline: The figure shown for the rest means all of it
    Given I have bought 1 Rice, due +9d
    And I have used <used> Rice
    When I <request>
    Then it is done
    And there is one stock entry of Rice
    And there is one stock entry of Rice, <state>

    Examples:
      | used | request                          | state              |
      | 1/3  | open 0.666667 Rice               | marked open        |
      | 2/3  | open 0.333333 Rice               | marked open        |
      | 1/3  | move 0.666667 Rice to the Cellar | kept in the Cellar |
      | 2/3  | move 0.333333 Rice to the Cellar | kept in the Cellar |

  Scenario Outline: Using the amount shown leaves no entry
    Given I have bought 1 l of Olive oil
    And I have used <used> l of Olive oil
    When I use <shown> Olive oil
    Then it is done
    And there is no stock entry of Olive oil

    Examples:
      | used | shown            |
      | 1/3  | 0.666667 l of    |
      | 2/3  | 0.333333 l of    |
      | 1/3  | 666.666667 ml of |

  Scenario: The last of it is opened, though Grocy's sum of it is too low
    Given I have bought 0.8 l of Olive oil
    And I have opened 0.7 l of Olive oil
    When I open 0.1 l of Olive oil
    Then it is done
    And the answer shows:
      | amount | opened |
      | 0.1    | 0.8    |
    And there is no stock entry of Olive oil, not marked open
    And Grocy has 0.8 Olive oil
    When I undo that
    Then it is done
    And there is one stock entry of Olive oil, not marked open, with an amount of 0.1

  Scenario Outline: All of several entries is opened or moved, though Grocy's sum of them is too low
    Given I have bought 0.1 l of Olive oil, due +30d
    And I have bought 0.7 l of Olive oil, due +60d
    When I <request>
    Then it is done
    And there are 2 stock entries of Olive oil
    And there are 2 stock entries of Olive oil, <state>

    Examples:
      | request                          | state              |
      | open 0.8 l of Olive oil               | marked open        |
      | move 0.8 l of Olive oil to the Cellar | kept in the Cellar |

  Scenario: What is opened moves in one piece
    Given someone else has set the usual place of use of the product #5 to #5
    And someone else has set the move on opening of the product #5 to yes
    When I open 2/3 packs of Pasta
    Then it is done
    And there are 2 stock entries of Pasta
    And there is one stock entry of Pasta, marked open, kept in the Cellar

  Scenario: Stock in an inactive place is used, but not moved
    Given I have bought 0.1 l of Olive oil, due +30d
    And I have bought 0.2 l of Olive oil, due +60d
    And someone else has set the active of the location #3 to no
    When I move 0.1 l of Olive oil to the Cellar, out of entry 27
    Then it is refused with CONFLICT, saying "inactive"
    When I use 0.3 l of Olive oil
    Then it is done
    And there is no stock entry of Olive oil

  Scenario: A chore leaves no crumb
    Given I have bought 0.1 l of Olive oil, due +30d
    And I have bought 0.2 l of Olive oil, due +60d
    And I have bought 1 l of Olive oil, due +90d
    And someone else has set the product of the chore #2 to #7
    And someone else has set the product amount of the chore #2 to 0.3
    When I do the chore "Run the dishwasher"
    Then it is done
    And there is one stock entry of Olive oil
    And Grocy has 1 Olive oil

  Scenario: A tare product's entry goes without a crumb
    Given I have used 1900 g of Coffee beans
    And I have bought 33.3 g of Coffee beans, due -1d
    When I use 33.3 g of Coffee beans
    Then it is done
    And there is one stock entry of Coffee beans
    And there is one stock entry of Coffee beans, with an amount of 100
    And there are 4 bookings of Coffee beans

  Scenario: The scale reading of an empty container leaves no entry
    Given I have used 1/3 g of Coffee beans
    When I use 350 Coffee beans, weighed in the container
    Then it is done
    And there is no stock entry of Coffee beans

  Scenario Outline: A third of a large amount is verified
    Given I have bought <amount> l of Olive oil
    And I have bought <amount> l of Olive oil
    When I use 1/3 l of Olive oil
    Then it is done

    Examples:
      | amount    |
      | 750000    |
      | 900000000 |

  Scenario: Expired stock is thrown out from behind an opened twin
    Given I have bought 3 Pesto, due -1d
    And Grocy's database was changed by: INSERT INTO stock (product_id, amount, best_before_date, stock_id, location_id, open) SELECT product_id, 2, '2999-12-31', stock_id, location_id, 1 FROM stock WHERE id = 27
    When I throw out all the overdue Pesto
    Then it is done
    And Pesto is stocked as:
      | amount | best before |
      | 2      | 2999-12-31  |

  Scenario: A list that is bought as it is shown is enough
    Given I have written down the recipe Buns for 3, using 2000 Flour
    And I have listed 0.5 kg of Flour
    When I fill the list to cook Buns for 5
    Then the answer lists 1.833334 Kilogram of Flour
    When I fill the list to cook Buns for 5
    Then nothing needed changing
    When I buy 1.833334 kg of Flour
    And I cook Buns for 5
    Then it is done

  Scenario: A named entry is opened though another part of its purchase would go first
    Given I have moved 500 Flour to the Cellar
    When I open 600 Flour, out of entry 3
    Then it is done
    And there is one stock entry of Flour, kept in the Pantry, marked open, with an amount of 600
    And there is one stock entry of Flour, kept in the Cellar, not marked open, with an amount of 500

  Scenario: A named entry is used and moved from behind an opened part of its purchase
    Given I have moved 2 Milk from the Pantry to the Cellar
    And I have set the open of the stock entry "#27" to yes
    And I have moved 2 Milk from the Cellar to the Pantry
    Then each of these changes the stock, and is undone exactly, once:
      | request                     |
      | use 1 Milk, out of entry 11 |
    When I use 1 Milk, out of entry 11
    Then there is one stock entry of Milk, kept in the Pantry, not marked open, with an amount of 2, best before {today+60}
    When I move 2 Milk to the Cellar, out of entry 11
    Then it is done
    And its amount is 2
    And there is one stock entry of Milk, kept in the Cellar, not marked open
    And there is one stock entry of Milk, kept in the Pantry, marked open, with an amount of 2
