@previewed
Feature: Undoing stock bookings
  Afterwards the stock and the totals are as if the call had not been made, and what happened since is kept.

  @live
  Scenario: The last booking is undone exactly
    Then each of these changes the stock, and is undone exactly, once:
      | request                                           |
      | buy 3 Milk                                        |
      | use 4 Milk                                        |
      | open 1 Milk                                       |
      | move 2 Milk from the Pantry to the Fridge         |
      | move 5 Milk from the Pantry to the Cellar         |
      | count 9 Milk in the Pantry                        |
      | count 1 Milk                                      |
      | use 0.3 g of Coffee beans                         |
      | set the amount of the stock entry "Äpfel" to 4    |
      | move 2 Bread to the Freezer                       |
      | cook the planned Fresh pesto                      |
      | do the chore "Run the dishwasher"                 |

  Scenario: Stock comes back with the store that Grocy's undo loses
    Then each of these changes the stock, and is undone exactly, once:
      | request                                                |
      | use 1 Eggs                                             |
      | use 4 Eggs                                             |
      | move 4 Eggs to the Cellar                              |
      | set the store of the stock entry "Eggs" to Corner shop |
    When I look at the history of Eggs
    Then the answer lists:
      | action | amount | store  |
      | bought | 4      | Market |

  Scenario: The store of an unopened rest comes back after a restart too
    Given I have opened 1 Eggs
    And I note the stock
    And I have used 4 Eggs
    When the server is started afresh
    And I undo that
    Then it is done
    And the stock is as it was

  Scenario: Stock that lost its store when Grocy's page undid a move does not gain one
    Given I have moved all the Eggs to the Cellar
    And someone else has undone the booking #27
    And I note the stock
    When someone else uses 1 of the product #1
    And I undo "stock:29"
    Then it is done
    And the stock is as it was

  Scenario: Stock that Grocy's page has left without a store does not gain one
    When someone else uses 1 of the product #1
    Given someone else has undone the booking #27
    And I note the stock
    When someone else uses 2 of the product #1
    And I undo "stock:28-29"
    Then it is done
    And the stock is as it was

  Scenario: The second of two merged purchases is neither bought nor eaten
    Given I have bought 6 Mozzarella at 10 each
    And I have bought 6 Mozzarella at 10 each, confirmed
    When I undo that
    Then it is done
    And Grocy has 6 Mozzarella
    When I look at the history of Mozzarella, totalled by product
    Then the answer lists:
      | bought | spent | used |
      | 6      | 60    | none |

  Scenario: A corrected booking is undone once, also after a restart or by way of the history
    Given I have bought 2 Mozzarella
    And I have bought 3 Mozzarella
    And I remember that as the purchase
    When I look at the history of Mozzarella
    And I remember the first item as the row
    And I undo the purchase
    And the server is started afresh
    And I undo the purchase
    Then it is refused with CONFLICT, saying "undone already"
    When I undo the row
    Then it is refused with CONFLICT, saying "undone already"
    And Grocy has 2 Mozzarella
    When I look at the history of Mozzarella
    Then the answer lists 2 Mozzarella

  Scenario: A purchase whose entry was edited goes with what is left of it
    Given I have bought 12 Mozzarella, due +3d
    And I have bought 10 Mozzarella, due +9d
    And I remember that as the purchase
    And I have set the amount of the stock entry "#28" to 1
    When I undo the purchase
    Then it is done
    And Grocy has 12 Mozzarella
    When I look at the history of Mozzarella, totalled by product
    Then the answer lists:
      | bought | used |
      | 12     | none |

  Scenario: Undoing a new price keeps the opening and the freezing since
    Given I have bought 3 Bread at 2 each for the Cellar, due +1d
    And I have set the price of the stock entry "#27" to 3
    And I remember that as the edit
    And I have opened 1 Bread
    And I have moved 3 Bread from the Cellar to the Freezer
    When I undo the edit
    Then it is done
    And there is one stock entry of Bread, kept in the Freezer, marked open, priced at 2, with an amount of 1, best before {today+90}
    And there is one stock entry of Bread, kept in the Freezer, not marked open, priced at 2, with an amount of 2, best before {today+90}
    When I look at the history of Bread, totalled by product
    Then the answer lists:
      | bought | spent |
      | 5      | 6     |

  Scenario: A use brings nothing back once its purchase is gone
    Given I have bought 5 Mozzarella
    And I have used 2 Mozzarella
    And someone else has undone the booking #27
    When I undo that
    Then it is done
    And it warns "none comes back"
    And Grocy has 0 Mozzarella

  Scenario: A purchase that was partly opened goes whole, and no other does
    Given I have bought 4 Mozzarella, due +3d
    And I note the stock
    And I have bought 5 Mozzarella, due +9d
    And I remember that as the purchase
    And I have opened 1 Mozzarella, out of entry 28
    When I undo the purchase
    Then it is done
    And the stock is as it was

  Scenario: Three entries that were thawed together are frozen again, with their dates
    Given I have bought these:
      | product | amount | location | due  |
      | Bread   | 1      | Freezer  | +30d |
      | Bread   | 1      | Freezer  | +40d |
      | Bread   | 1      | Freezer  | +50d |
    Then each of these changes the stock, and is undone exactly, once:
      | request                                     |
      | move 3 Bread from the Freezer to the Fridge |

  Scenario: Of two openings that Grocy has merged, only the one named is undone
    Given I have bought 4 Mozzarella
    And I have opened 1 Mozzarella
    And I have opened 1 Mozzarella
    And I remember that as the opening
    And I have bought 2 Mozzarella
    When I undo the opening
    Then it is done
    And there is one stock entry of Mozzarella, marked open, with an amount of 1
    And Grocy has 6 Mozzarella

  Scenario: A meal that was cooked for other servings is open again after an undo from a shell
    When I run `call recipe_cook {"meal": "Fresh pesto", "servings": 1}`
    And I remember that as the cooking
    Then there is one planned meal marked done
    When I undo the cooking
    Then it is done
    And it warns "by hand"
    And there is one planned meal not marked done

  Scenario: An old handle leaves a meal that was cooked again alone
    Given I have cooked the planned Fresh pesto
    And I remember that as the cooking
    When I undo the cooking
    And I cook the planned Fresh pesto
    And I undo the cooking
    Then it is refused with CONFLICT, saying "undone already"
    And there is one planned meal marked done

  Scenario: An old handle leaves a meal with no ingredients alone too
    Given I have planned the note Leftovers for today
    And I have cooked the planned Leftovers
    And I remember that as the cooking
    When I undo the cooking
    And I cook the planned Leftovers
    And I undo the cooking
    Then it is refused with CONFLICT, saying "undone already"

  Scenario: An old handle leaves an item that was ticked off again alone
    Given I have bought 1 Butter, ticking it off
    And I remember that as the purchase
    When I undo the purchase
    And I buy 1 Butter, ticking it off
    And I undo the purchase
    Then it is refused with CONFLICT, saying "undone already"
    And Butter is ticked off

  Scenario: An old handle leaves a task that was finished again alone
    Given I have finished the task "Call the plumber"
    And I remember that as the call
    When I undo the call
    And I finish the task "Call the plumber"
    And the server is started afresh
    And I undo the call
    Then it is refused with CONFLICT, saying "undone already"
    When I undo "task:1"
    Then it is done

  Scenario: A later count stands
    Given I have used 2 Äpfel
    And I remember that as the use
    And I have counted 10 Äpfel
    And I remember that as the count
    When I undo the use
    Then it is done
    And it warns "counted since"
    And Grocy has 10 Äpfel
    When I look at the history of Äpfel, totalled by product
    Then the answer lists:
      | bought | used |
      | 8      | none |
    When I undo the count
    Then Grocy has 8 Äpfel

  Scenario: A later count of another place does not stand in the way
    Given I have used 1 Milk from the Fridge
    And I remember that as the use
    And I have counted 9 Milk in the Pantry
    When I undo the use
    Then Grocy has 2 Milk in the Fridge
    And Grocy has 9 Milk in the Pantry

  Scenario: A later edit of the amount stands, and corrects the purchase
    Given I have used 2 Äpfel
    And I remember that as the use
    And I have set the amount of the stock entry "Äpfel" to 10
    When I undo the use
    Then it warns "edited since"
    And Grocy has 10 Äpfel
    When I look at the history of Äpfel, totalled by product
    Then the answer lists:
      | bought | used |
      | 10     | none |

  Scenario: A count does not take the price of an undone purchase
    Given I have bought 1 Mozzarella at 199 each
    When I undo that
    And I count 3 Mozzarella
    Then it is done
    And there is one stock entry of Mozzarella, with an amount of 3, without a price

  Scenario: A purchase that was eaten is not undone, and its uses are named
    Given I have bought these:
      | product    | amount |
      | Mozzarella | 5      |
      | Rice       | 2      |
    And I remember that as the receipt
    And I have used 2 Mozzarella
    When I undo the receipt
    Then it is refused with UNSAFE_UNDO, saying "2 Piece of that Mozzarella was used since"
    And it has no advice
    When I remember the later uses as the uses
    And I remember the rest as the rice
    And I undo the rice
    Then Grocy has 0 Rice
    And Grocy has 3 Mozzarella
    When I undo the uses
    And I undo the receipt
    Then it is done
    And Grocy has 0 Mozzarella

  Scenario: What was eaten of a mistaken purchase comes out of the other stock
    Given I note the stock
    And I have bought 5 Äpfel at 1 each, due +1d
    And I remember that as the purchase
    And I have used 2 Äpfel
    And I remember that as the use
    When I undo the purchase
    Then it is done
    And it warns "comes out of its other stock"
    And Grocy has 6 Äpfel
    When I undo the use
    Then the stock is as it was

  Scenario: An opening is undone before the use that followed it
    Given I note the stock
    And I have opened 2 Äpfel
    And I remember that as the opening
    And I have used 1 Äpfel
    And I remember that as the use
    When I undo the opening
    And I undo the use
    Then the stock is as it was

  Scenario: A receipt is undone line by line, around a move and a use of both lines
    Given I note the stock
    And I have bought these:
      | product    | amount | location | due |
      | Mozzarella | 6      | Pantry   | +1d |
      | Mozzarella | 7      | Fridge   | +9d |
    And I remember that as the receipt
    And I remember the second item as the line
    And I have set the store of the stock entry "#27" to Market
    And I have moved 1 Mozzarella from the Pantry to the Fridge
    And I remember that as the move
    And I have used 3 Mozzarella from the Fridge
    And I remember that as the use
    When I undo the line
    And I undo the move
    And I undo the use
    Then there is one stock entry of Mozzarella, kept in the Pantry, bought at the Market, with an amount of 6
    When I undo the receipt
    Then the stock is as it was

  Scenario: Two moves are undone in either order
    Given I note the stock
    And I have moved 2 Bread to the Cellar
    And I remember that as the first
    And I have moved 2 Bread to the Freezer
    And I remember that as the second
    When I undo the first
    Then Grocy has 2 Bread in the Freezer
    When I undo the second
    Then the stock is as it was

  Scenario: A use of several entries comes back where it was, though the rest has moved
    Given I have bought 1 Mozzarella, due +3d
    And I have bought 5 Mozzarella, due +9d
    And I have used 3 Mozzarella
    And I remember that as the use
    When I move 3 Mozzarella to the Cellar
    And I undo the use
    Then it is done
    And there is one stock entry of Mozzarella, kept in the Fridge, with an amount of 1, best before {today+3}
    And there is one stock entry of Mozzarella, kept in the Fridge, with an amount of 2, best before {today+9}
    And Grocy has 3 Mozzarella in the Cellar

  Scenario: An edit that merged two entries is undone
    Given I have opened Eggs
    And I note the stock
    When I change the stock entry "#1" to:
      | open |
      | no   |
    Then its id is 27
    And it is saved with an amount of 4
    When I undo that
    Then it is done
    And the stock is as it was

  Scenario: One line of a receipt is undone with its tick, and then the rest
    Given I note the household
    When I buy these, ticking it off:
      | product | amount |
      | Rice    | 2      |
      | Butter  | 1      |
    And I remember that as the receipt
    And I remember the second item as the butter
    And I undo the butter
    Then Grocy has 1 Butter
    And Grocy has 2 Rice
    And Butter is still to buy
    When I undo the receipt
    Then the household is as it was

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

  Scenario: An edit of the unopened rest counts in the totals
    Given I have bought 6 Mozzarella
    And I have opened 1 Mozzarella
    And I have set the amount of the stock entry "#28" to 2
    When I look at the history of Mozzarella, totalled by product
    Then the answer lists:
      | bought |
      | 3      |

  Scenario: Stock of an inactive product is not corrected
    Given I have bought 2 Mozzarella
    And I have bought 3 Mozzarella
    And I remember that as the purchase
    And I have set the active of the product "Mozzarella" to no
    When I undo the purchase
    Then it is refused with UNSAFE_UNDO, saying "is inactive"

  Scenario: A use of an inactive product is still undone, with its store
    Given I note the stock
    And I have used 1 Eggs
    And I remember that as the use
    And I have set the active of the product "Eggs" to no
    When I undo the use
    Then it is done
    And the stock is as it was

  Scenario: A handle that means nothing is refused
    Then each of these is refused:
      | request                  | code             | saying             |
      | undo "the last thing"    | INVALID_ARGUMENT | not an undo handle |
      | undo "stock:1-999999999" | INVALID_ARGUMENT | not an undo handle |
      | undo "stock:900"         | NOT_FOUND        | no such booking    |
      | undo "chore:900"         | NOT_FOUND        | no record          |
      | undo "change:7"          | NOT_FOUND        | by hand            |
      | undo "Stock:1"           | INVALID_ARGUMENT | lacks its check    |
      | undo "stock:1;check:1"   | NOT_FOUND        | another Grocy      |

  Scenario Outline: A count of the fridge does not keep a wrong purchase in the pantry, after a restart too
    Given I have bought 12 Milk for the Pantry
    And I remember that as the purchase
    And I have counted <counted> Milk in the Fridge
    When the server is started afresh
    And I undo the purchase
    Then it is done
    And Grocy has 5 Milk in the Pantry
    And Grocy has <counted> Milk in the Fridge

    Examples:
      | counted |
      | 1       |
      | 4       |
