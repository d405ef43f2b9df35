@live @previewed
Feature: Grocy's own figures stay right
  Grocy values a purchase by the newest edit of any of its entries, so an edit can make it forget the rest.

  Scenario: An edit is undone
    Given I have bought 4 Mozzarella at 2 each
    And I have set the best before of the stock entry "#27" to +9d
    When I undo that
    Then it is done
    And Grocy's own pages show 8 spent on Mozzarella, at 2 on average, and 0% spoiled

  Scenario: One of four is opened with a date, and that is undone
    Given I have bought 4 Mozzarella at 2 each
    And I note the stock
    When I open 1 Mozzarella, due +1d
    Then it is done
    And Grocy has 4 Mozzarella
    And Grocy's own pages show 8 spent on Mozzarella, at 2 on average, and 0% spoiled
    When I undo that
    Then it is done
    And the stock is as it was
    And Grocy's own pages show 8 spent on Mozzarella, at 2 on average, and 0% spoiled
    When I look at the history of Mozzarella
    Then the answer lists 4 Mozzarella

  Scenario: A spoiling is undone after the rest has moved, and then the move
    Given I have bought 6 Mozzarella at 5 each
    And I note the stock
    When I throw out 2 Mozzarella
    And I remember that as the spoiling
    And I move 4 Mozzarella to the Cellar
    And I remember that as the move
    When I undo the spoiling
    Then it is done
    And Grocy has 4 Mozzarella in the Cellar
    And Grocy's own pages show 30 spent on Mozzarella, at 5 on average, and 0% spoiled
    When I look at the history of Mozzarella
    Then the answer lists:
      | action    |
      | moved_in  |
      | moved_out |
      | bought    |
    When I undo the move
    Then it is done
    And the stock is as it was
    And Grocy's own pages show 30 spent on Mozzarella, at 5 on average, and 0% spoiled

  Scenario: A price is corrected after one was opened
    Given I have bought 4 Mozzarella at 11.90 each
    And I have opened 1 Mozzarella
    When I set the price of the stock entry "newest Mozzarella" to 1.19
    Then it is done
    And it has no warnings
    And Grocy's own pages show 4.76 spent on Mozzarella, at 1.19 on average, and 0% spoiled
    When I look at the history of Mozzarella, totalled by product
    Then the answer lists:
      | bought | spent |
      | 4      | 4.76  |

  Scenario: A price is corrected after the opened one has spoiled, and both are undone
    Given I have bought 4 Mozzarella at 11.90 each
    And I have opened 1 Mozzarella
    And I note the stock
    When I throw out 1 Mozzarella
    And I remember that as the spoiling
    When I set the price of the stock entry "newest Mozzarella" to 1.19
    And I remember that as the correction
    Then it is done
    And Grocy has 3 Mozzarella
    And Grocy's own pages show 4.76 spent on Mozzarella, at 1.19 on average, and 100% spoiled
    When I look at the history of Mozzarella, totalled by product
    Then the answer lists:
      | bought | spent | spoiled |
      | 4      | 4.76  | 1       |
    When I undo the correction
    Then it is done
    And Grocy's own pages show 47.6 spent on Mozzarella, at 11.9 on average, and 100% spoiled
    When I undo "{spoiling}", confirmed
    Then it is done
    And the stock is as it was

  Scenario: Every part of an opened entry keeps its user value
    Given I have given stock entries a field "lot" of type text-single-line
    And I have bought 4 Mozzarella at 2 each
    And I have set the "lot" of the stock entry "#27" to A1
    When I open 1 Mozzarella
    Then it is done
    And there is one stock entry of Mozzarella, with an amount of 3, with the "lot" A1
    When I undo that
    Then it is done
    And there is one stock entry of Mozzarella, with an amount of 3, with the "lot" A1
    And there is one stock entry of Mozzarella, with an amount of 1, with the "lot" A1
    And Grocy's own pages show 8 spent on Mozzarella, at 2 on average, and 0% spoiled

  Scenario: The price of a purchase that is used up is corrected, and that is undone
    Given I have bought 4 Mozzarella at 11.90 each
    And I have used 4 Mozzarella
    When I set the price of the stock entry "newest Mozzarella" to 1.19
    Then it is done
    And Grocy has 0 Mozzarella
    And Grocy's own pages show 4.76 spent on Mozzarella, at 1.19 on average, and 0% spoiled
    When I remember that as the correction
    And I look at the history of Mozzarella, totalled by product
    Then the answer lists:
      | bought | spent | used |
      | 4      | 4.76  | 4    |
    When I undo the correction
    Then it is done
    And Grocy has 0 Mozzarella
    And Grocy's own pages show 47.6 spent on Mozzarella, at 11.9 on average, and 0% spoiled

  Scenario: A corrected price is held against the other purchases, and against the pack that was bought
    Given I have bought 1 pack of Pasta at 2 each, bought -9d
    And I have bought 1 pack of Pasta at 3 each, each 750 g
    When I set the price of the stock entry "newest Pasta" to 290
    Then it is refused with CHECK_NEEDED, saying "which last cost 2"
    When I set the price of the stock entry "newest Pasta" to 2.70
    Then it is refused with CHECK_NEEDED, saying "per 750 Gram"
    When I set the price of the stock entry "newest Pasta" to "2.70 per 750 g"
    Then Grocy's own pages show 4.7 spent on Pasta, at 0.0038 on average, and 0% spoiled

  Scenario: An undo that Grocy's spoil rate cannot follow asks first
    Given I have bought 4 Mozzarella at 2 each
    When I throw out 2 Mozzarella
    And I remember that as the spoiling
    And I move 2 Mozzarella to the Cellar
    And I use 1 Mozzarella
    And I undo the spoiling
    Then it is refused with CHECK_NEEDED, saying "spoil rate for Mozzarella"
    When I undo "{spoiling}", confirmed
    Then it is done
    And Grocy has 3 Mozzarella

  Scenario: A purchase that Grocy merges into an edited entry counts too
    Given I have bought 4 Mozzarella at 2.50 each, due +5d
    And I have set the best before of the stock entry "#27" to +9d
    When I buy 2 Mozzarella at 2.50 each, due +9d
    Then it is done
    And there is one stock entry of Mozzarella, with an amount of 6
    And Grocy's own pages show 15 spent on Mozzarella, at 2.5 on average, and 0% spoiled
    When I undo that
    Then it is done
    And Grocy's own pages show 10 spent on Mozzarella, at 2.5 on average, and 0% spoiled

  Scenario: A purchase makes Grocy merge two opened parts of an earlier one
    Given I have bought 4 Mozzarella at 2 each, due +5d
    And I have opened 1 Mozzarella, due +2d
    And I have set the best before of the stock entry "#28" to +2d
    And I have opened 3 Mozzarella
    When I buy 1 Mozzarella at 3.50 each, due +9d
    Then it is done
    And Grocy's own pages show 11.5 spent on Mozzarella, at 2.3 on average, and 0% spoiled

  Scenario: A purchase that got its price later is undone after a count
    Given I have bought 1 Mozzarella at 3 each, due +2d
    When I buy 3 Mozzarella, due +9d
    And I remember that as the purchase
    And I count 1 Mozzarella
    And I set the price of the stock entry "#28" to 2.5
    And I undo the purchase
    Then it is done
    And Grocy's own pages show 3 spent on Mozzarella, at 3 on average, and 0% spoiled
