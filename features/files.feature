@previewed
Feature: Files and exports

  Scenario: A picture comes back byte for byte, and is then deleted
    When I upload {png} as "eggs.png" for the product "Eggs"
    Then it is done
    And Grocy's product pictures hold {png} as "eggs.png"
    And there is one product "Eggs", with the picture "eggs.png"
    When I fetch the file of the product "Eggs"
    Then the file comes as an image of type image/png, byte for byte {png}
    When I delete "eggs.png" from the product pictures
    Then it is done
    And its unlinked records are Eggs
    And Grocy's product pictures have no "eggs.png"
    And there is one product "Eggs", without a picture

  Scenario Outline: A manual with a non-ASCII name comes back byte for byte, and is then deleted
    When I upload {pdf} as "<name>" to the equipment manuals
    Then it is done
    And its name is "<stored>"
    And Grocy's equipment manuals hold {pdf} as "<stored>"
    When I fetch "<stored>" from the equipment manuals
    Then the file comes as a resource of type application/pdf, byte for byte {pdf}
    When I delete "<stored>" from the equipment manuals
    Then it is done
    And Grocy's equipment manuals have no "<stored>"

    Examples: The second name's base64 holds a slash, which Grocy's own pages cannot follow
      | name              | stored            |
      | Backöfen 取説.pdf | Backöfen 取説.pdf |
      | aÿ.pdf            | _aÿ.pdf           |

  Scenario: A file in a user field is linked, read and unlinked
    Given I have given tasks a field "quote" of type file
    And I have uploaded {pdf} as "quote.pdf" for the task "Call the plumber"
    When I fetch the file of the task "Call the plumber"
    Then the file comes as a resource of type application/pdf, byte for byte {pdf}
    When I delete "quote.pdf" from the user files
    Then Grocy keeps none as the "quote" of the task #1

  Scenario: A file is never overwritten, and a name is no proof of a picture
    Given I have uploaded {pdf} as "fake.png" to the user files
    Then each of these is refused:
      | request                                              | code             | saying       |
      | upload {png} as "fake.png" to the user files         | CONFLICT         | already      |
      | upload {pdf} as "a.png" to the product pictures      | INVALID_ARGUMENT | takes PNG    |
      | upload {pdf} as "../../config.txt" to the user files | INVALID_ARGUMENT | no path      |
      | upload /home/me/a.pdf as "a.pdf" to the user files   | INVALID_ARGUMENT | not a path   |
      | fetch "absent.pdf" from the user files               | NOT_FOUND        | no such file |
      | delete "absent.pdf" from the user files              | NOT_FOUND        | no file      |
    When I fetch "fake.png" from the user files
    Then the file comes as a resource of type application/pdf, byte for byte {pdf}

  Scenario: The calendar parses as iCalendar, even when a date in Grocy is broken
    Given I have created a task "Tom <tom@example.com>; Ben’s 🍵, and a name that is long enough to be folded over lines", due +2d
    And someone else has set the due date of the task #2 to "next week"
    When I export the calendar, until +1w
    Then the document parses as iCalendar, with these among its events:
      | summary                                                                                       | start     |
      | Due: Bread (2 Piece)                                                                          | {today+2} |
      | Task: Call the plumber (Ben)                                                                  | {today}   |
      | Task: Tom <tom@example.com>; Ben’s 🍵, and a name that is long enough to be folded over lines | {today+2} |
      | Dinner: Fresh pesto                                                                           | {today}   |
      | Chore: Run the dishwasher                                                                     |           |
    And the answer does not mention "http"
    And the answer does not mention "Eggs"

  Scenario: A list item that looks like a formula or like markup stays text
    Given I have listed these:
      | text | note          | product | amount | unit |
      | =1+1 | *big*, "soft" |         |        |      |
      |      |               | Flour   | 2      | kg   |
    When I export the list as csv
    Then the document parses as this CSV:
      | name   | amount | unit     | group  | note          |
      | Flour  | 2      | Kilogram | Baking |               |
      | Butter | 1      | Pack     | Dairy  | salted        |
      | '=1+1  | 1      |          |        | *big*, "soft" |
    And there is one list item with the note …=1+1
    When I export the list as markdown
    Then the document is:
      """
      # Groceries

      ## Baking
      - [ ] 2 Kilogram Flour

      ## Dairy
      - [ ] 1 Pack Butter (salted)

      ## Other
      - [ ] 1 =1+1 (\*big\*, "soft")
      """
    When I export the Hardware store list
    Then its document is "Hardware store\n\n- 2 Light bulbs\n"
