@previewed
Feature: Undoing stock bookings
  Grocy's own undo can destroy or invent stock. Ours either reverses exactly or says what to do.

  Scenario Outline: A booking is undone exactly
    When <action>
    Then it is done
    When I undo that
    Then it is done
    And Grocy has 2 Milk in the Fridge
    And Grocy has 5 Milk in the Pantry
    And there is no stock entry marked open
    When I undo that
    Then it is refused with CONFLICT, saying "undone already"

    Examples:
      | action                                         |
      | I buy 3 Milk                                   |
      | I use 4 Milk                                   |
      | I open 1 Milk                                  |
      | I move 2 Milk from the Pantry to the Fridge    |
      | I count 9 Milk in the Pantry                   |
      | I count 1 Milk                                 |
      | I set the amount of the stock entry "#11" to 4 |

  Scenario: Undoing the second of two merged purchases never leaves nothing
    Given I have bought 2 Mozzarella
    And I have bought 3 Mozzarella
    When I undo that
    Then it is refused with UNSAFE_UNDO, saying "would delete both"
    And Grocy has 5 Mozzarella
    When I follow the advice
    Then Grocy has 2 Mozzarella

  Scenario: A purchase that was partly used is not undone under it
    Given I have bought 5 Mozzarella
    And I remember that as the purchase
    And I have used 2 Mozzarella
    When I undo the purchase
    Then it is refused with UNSAFE_UNDO
    And Grocy has 3 Mozzarella
    When I undo that
    And I undo the purchase
    Then it is done
    And Grocy has 0 Mozzarella

  Scenario: A use is not undone once its purchase is gone
    Given I have bought 5 Mozzarella
    And I have used 2 Mozzarella
    And someone else has undone the booking #27
    When I undo that
    Then it is refused with UNSAFE_UNDO, saying "invent stock"
    And Grocy has 0 Mozzarella

  Scenario: A move that Grocy would undo to the wrong place is moved back instead
    When I move 5 Milk from the Pantry to the Cellar
    And I undo that
    Then it is refused with UNSAFE_UNDO
    When I follow the advice
    Then Grocy has 5 Milk in the Pantry
    And Grocy has 2 Milk in the Fridge

  Scenario: One booking of several is undone from the history
    Given I have used 3 Milk
    When I look at the history of Milk, 1 at a time
    Then the answer lists:
      | action | amount | location |
      | used   | -1     | Pantry   |
    And another page follows
    When I remember the first item as the booking
    And I undo the booking
    Then it is done
    And Grocy has 5 Milk in the Pantry
    And Grocy has 0 Milk in the Fridge

  Scenario: An unsafe line keeps the whole receipt booked
    Given I have bought 1 Mozzarella
    And I have bought these:
      | product    | amount |
      | Mozzarella | 1      |
      | Yeast      | 1      |
    When I undo that
    Then it is refused with UNSAFE_UNDO
    And Grocy has 4 Yeast

  Scenario: A handle that means nothing is refused
    Then each of these is refused:
      | request                  | code             | saying             |
      | undo "the last thing"    | INVALID_ARGUMENT | not an undo handle |
      | undo "stock:1-999999999" | INVALID_ARGUMENT | not an undo handle |
      | undo "stock:900"         | NOT_FOUND        | no such booking    |
      | undo "chore:900"         | NOT_FOUND        | no record          |

  Scenario: The correction for a use of several entries adds up
    Given I have bought 1 Mozzarella, due +3d
    And I have bought 5 Mozzarella, due +9d
    And I have used 3 Mozzarella
    And I remember that as the use
    When I move 1 Mozzarella to the Freezer
    And I undo the use
    Then it is refused with UNSAFE_UNDO
    When I follow the advice
    Then Grocy has 5 Mozzarella in the Fridge

  Scenario: The correction for a purchase takes that purchase, and unticks the list
    Given I have bought 5 Butter for the Freezer, ticking it off
    And I remember that as the purchase
    And I have bought 3 Butter
    And I have used 1 Butter from the Freezer
    When I undo the purchase
    Then it is refused with UNSAFE_UNDO
    When I follow the advice
    Then Grocy has 0 Butter in the Freezer
    And Grocy has 3 Butter in the Fridge
    And Butter is still to buy

  Scenario: The correction for freezing brings the old due date back
    Given I have bought 1 Bread for the Cellar
    When I move 1 Bread from the Cellar to the Freezer
    And I undo that
    Then it is refused with UNSAFE_UNDO
    When I follow the advice
    Then there is one stock entry of Bread, kept in the Cellar, best before {today+4}

  Scenario: An edit of the store, which Grocy's undo would keep, is edited back instead
    When I set the store of the stock entry "Eggs" to Corner shop
    And I undo that
    Then it is refused with UNSAFE_UNDO, saying "store"
    When I follow the advice
    Then there is one stock entry of Eggs, bought at the Market, with an amount of 4, with the note "free range"

  Scenario: Only the touched line of a receipt is corrected by hand; the rest is really undone
    Given I have bought these:
      | product | amount |
      | Rice    | 2      |
      | Pesto   | 3      |
    And I remember that as the receipt
    And I have used 1 Pesto
    When I undo the receipt
    Then it is refused with UNSAFE_UNDO, saying "Pesto"
    When I follow the advice
    Then Grocy has 0 Pesto
    And Rice is booked as:
      | booked as | undone |
      | purchase  | yes    |

  Scenario: The correction for a cooked meal also takes out what it produced
    Given I have bought 2 Basil, due today
    And I have cooked the planned Fresh pesto
    And I remember that as the cooking
    When I move 1 Basil to the Pantry
    And I undo the cooking
    Then it is refused with UNSAFE_UNDO, saying "Basil"
    When I follow the advice
    Then Grocy has 3 Basil
    And Grocy has 0 Pesto
    And there is one planned meal for the recipe Fresh pesto, not marked done

  Scenario: An edit that merged two entries names the merged one, and is not forced apart
    Given I have opened Eggs
    When I change the stock entry "#1" to:
      | open |
      | no   |
    Then its id is 27
    And it is saved with an amount of 4
    When I undo that
    Then it is refused with UNSAFE_UNDO, saying "by hand"
    And it has no advice

  Scenario: The correction for leaving the freezer does not freeze the bread anew
    Given I have set the shelf life after thawing of the product "Bread" to 0
    And I have bought these:
      | product | amount | location | due  |
      | Bread   | 1      | Freezer  | +30d |
    When I move 1 Bread from the Freezer to the Cellar
    And I undo that
    Then it is refused with UNSAFE_UNDO, saying "unless history shows them made already"
    When I follow the advice
    Then there is one stock entry of Bread, kept in the Freezer, best before {today+30}

  Scenario Outline: The correction for a move of several entries takes each back once
    Given I have bought 5 Mozzarella for the <target>, due +10d
    And I have bought 5 Mozzarella for the <target>, due +20d
    And I have bought 4 Mozzarella for the Cellar, due +20d
    And I have bought 3 Mozzarella for the Cellar, due +10d
    When I move 7 Mozzarella from the Cellar to the <target>
    And I undo that
    Then it is refused with UNSAFE_UNDO
    When I follow the advice
    Then Grocy has 7 Mozzarella in the Cellar
    And Grocy has 10 Mozzarella in the <target>

    Examples:
      | target  |
      | Fridge  |
      | Freezer |

  Scenario: The correction for a move of two like entries names both
    When I move 1 Lemonade from the Pantry to the Fridge
    And I move 1 Lemonade from the Pantry to the Fridge
    And I move 2 Lemonade from the Fridge to the Cellar
    And I undo that
    Then it is refused with UNSAFE_UNDO
    When I follow the advice
    Then Grocy has 2 Lemonade in the Fridge
