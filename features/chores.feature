@previewed
Feature: Chores, tasks and batteries

  Scenario Outline: A chore made through the tools really schedules, and takes turns
    Given I have created a chore "Dust", shared by Ben and Alex, starting 2026-01-05, <schedule>
    Then it is saved next due <first>, on Ben's turn
    When I do the chore "dust" on 2026-01-10 12:00
    Then it is done
    And the answer shows:
      | next date | assigned to |
      | …<next>   | Alex        |
    And Grocy has the chore #4 next due …<next>, on Alex's turn

    Examples:
      | schedule                               | first      | next       |
      | repeating daily, with an interval of 3 | 2026-01-05 | 2026-01-13 |
      | repeating Weekly, every "Thu, Monday"  | 2026-01-05 | 2026-01-12 |
      | repeating monthly, on day 15           | 2026-01-15 | 2026-02-15 |
      | repeating monthly                      | 2026-01-05 | 2026-02-05 |
      | repeating yearly                       | 2026-01-05 | 2027-01-05 |

  Scenario: A new weekly chore is first due on its weekday
    Given I have created a chore "Bins", repeating weekly, every tuesday
    Then Grocy has the chore #4 next due {next tuesday} 00:00:00

  Scenario: A chore that uses stock says so, and its undo says what became of it
    When Ben does the chore "Run the dishwasher"
    Then it is done
    And its used supplies are:
      | name            | amount | in stock |
      | Dishwasher tabs | 1      | 9        |
    And Grocy has 9 Dishwasher tabs
    And there is one logged chore done by Ben, not marked undone
    When I undo that
    Then it is done
    And its items include:
      | undone | stock     |
      | chore  | …put back |
    And Grocy has 10 Dishwasher tabs
    And there is one logged chore marked undone

  Scenario: Undoing such a chore from the history names the stock that stays used
    Given I have done the chore "Run the dishwasher"
    When I look at the chore history, from today
    Then the answer lists:
      | name               | by   | undo    |
      | Run the dishwasher | Alex | …chore:1;check: |
    When I undo "chore:1"
    Then its items include:
      | stock         |
      | …stays booked |
    And Grocy has 9 Dishwasher tabs

  Scenario: A skip moves past the next date, uses no stock and is not the last time it was done
    Given I have done the chore "Run the dishwasher" on {today-1} 21:00
    When I skip the chore "Run the dishwasher"
    Then the answer shows:
      | skipped | next date       |
      | yes     | {today+1} 20:00 |
    And Grocy has 9 Dishwasher tabs
    And there is one logged chore marked skipped
    And there is one chore "Run the dishwasher", marked as using stock
    When the agent calls record_list with {"entity": "chores", "record": "Run the dishwasher"}
    Then the answer has {"last_done": "{today-1} 21:00"}
    When I do the chore "Run the dishwasher"
    Then Grocy has 8 Dishwasher tabs

  Scenario: A chore on the last day of the month is due in February too
    Given I have created a chore "Rent", repeating monthly, on day 31, starting 2026-01-31
    When I do the chore "Rent" on 2026-01-31
    Then Grocy has the chore #4 next due …2026-02-28
    When I do the chore "Rent" on 2026-02-28
    Then Grocy has the chore #4 next due …2026-03-31

  Scenario: Two days of every other week stay in one week, also within one call
    Given I have created a chore "Bins", every "monday, thursday", with an interval of 2, starting 2026-01-05
    When I do these:
      | name | when       |
      | Bins | 2026-01-05 |
      | Bins | 2026-01-08 |
      | Bins | 2026-01-19 |
    Then it is done
    And Grocy has the chore #4 next due …2026-01-22
    When I undo that
    Then it is done
    And Grocy has the chore #4 next due …2026-01-05

  Scenario: A chore that was done late follows a new schedule
    Given I have created a chore "Bins", every tuesday, with an interval of 2, starting 2026-01-06
    And I have done the chore "Bins" on 2026-01-08
    When I change these:
      | entity | record | "period_interval" | "period_config" |
      | chore  | Bins   | 1                 | friday          |
    Then it is done
    And Grocy has the chore #4 next due …{next friday}
    When I undo that
    Then it is done
    And Grocy has the chore #4 next due …2026-01-20

  Scenario: Two rotas start with the person named first, and an undo gives each turn back
    Given I have created a chore "Dust", shared by Ben and Alex, repeating daily
    And I have created a chore "Bins", shared by Ben and Alex, repeating daily
    When I do these:
      | name          |
      | Dust          |
      | Bins          |
      | Mop the floor |
    Then there are 2 logged chores done by Ben
    When I undo that
    Then it is done
    And Grocy has the chore #4 next due {today} 00:00:00, on Ben's turn
    And Grocy has the chore #1 next due {today-1} 09:00:00, on Alex's turn

  Scenario: A chore that rolls over is still done late
    Given I have created a chore "Dust", repeating daily, with an interval of 7, starting {today-27}
    And Grocy's database was changed by: UPDATE chores SET rollover = 1 WHERE name = 'Dust'
    And I have done the chore "Dust" on {today-27}
    And I have done the chore "Dust"
    When I ask who did the chores
    Then the answer shows:
      | total | late |
      | 2     | 1    |

  Scenario: A chore is put off and handed over, and an undo keeps both
    When I put off the chore "Mop the floor" until +2d and hand it to Ben
    Then it is done
    And Grocy has the chore #1 next due {today+2} 00:00:00, on Ben's turn
    When I do the chore "Mop the floor"
    And I undo that
    Then it is done
    And Grocy has the chore #1 next due {today+2} 00:00:00, on Ben's turn

  Scenario: A weekly chore does not count on from a day that was undone
    Given I have created a chore "Bins", every thursday, starting 2026-01-08
    And I have done the chore "Bins" on 2026-01-08 12:00
    And I remember that as the first
    And I have done the chore "Bins" on 2026-01-22 12:00
    When I undo that
    And I do the chore "Bins" on 2026-01-15 12:00
    Then it is done
    And Grocy has the chore #4 next due …2026-01-22
    When I undo that
    Then Grocy has the chore #4 next due …2026-01-15
    When I undo the first
    Then Grocy has the chore #4 next due 2026-01-08 00:00:00

  Scenario: A task is completed once, and reopened by its undo
    When I finish the task "call the plumber" yesterday 16:30
    Then it is done
    And there is one task marked done, finished {today-1} 16:30:00
    When I finish the task "Call the plumber"
    Then it is refused with CONFLICT, saying "done already"
    When I undo that
    Then it is done
    And there is no task marked done

  Scenario: An open task is meant before a finished one of the same name
    Given I have finished the task "Call the plumber"
    And I have created a task "Call the plumber", due friday
    When I finish the task "Call the plumber"
    Then its id is 3
    And there are 2 tasks marked done

  Scenario: A battery is charged, and that is undone
    When I charge the battery "Smoke alarm" yesterday
    Then it is done
    And its next date is …{today+179}
    And there is one charge made …{today-1}, not marked undone
    When I undo that
    Then it is done
    And there is one charge marked undone
    When I look at the battery history
    Then the answer lists:
      | name        | date              |
      | Smoke alarm | {today-182} 10:00 |

  Scenario: Merging two chores keeps the history
    Given I have done the chore "Clean the oven"
    When I merge the chore "Clean the oven" into "Mop the floor" whatever is lost
    Then it is done
    And there is one logged chore for the chore #1
    And there is no chore "Clean the oven"

  Scenario: An undo keeps a date that was chosen after the chore was done
    Given I have done the chore "Mop the floor"
    And I remember that as the mopping
    When I put off the chore "Mop the floor" until +10d
    And I undo the mopping
    Then it is done
    And Grocy has the chore #1 next due {today+10} 00:00:00

  Scenario: A yearly chore that is done late does not skip a year
    Given I have created a chore "Boiler", repeating yearly, starting 2025-12-28
    When I do the chore "Boiler" on 2026-01-02
    Then its next date is …2026-12-28

  Scenario: A next date that has not moved is pointed out
    Given I have created a chore "Boiler", repeating yearly, starting 2025-12-28
    When I do the chore "Boiler" on 2024-12-20
    Then it warns "has not moved"

  Scenario: Undoing a backdated chore brings back the date and the person that it cleared
    Given I have done the chore "Mop the floor"
    When I put off the chore "Mop the floor" until +9d and hand it to Alex
    And I do the chore "Mop the floor" on -9d
    And I undo that
    Then it is done
    And Grocy has the chore #1 next due {today+9} 00:00:00, on Alex's turn

  Scenario Outline: Chores undone out of order count on from the one that stands
    Given I have created a chore "Bins", starting 2026-01-08, <schedule>
    And I have done the chore "Bins" on 2026-01-08 12:00
    And I have done the chore "Bins" on 2026-01-15 12:00
    And I remember that as the second
    And I have done the chore "Bins" on 2026-01-22 12:00
    And I remember that as the third
    When I undo the second
    And I undo the third
    Then it is done
    And Grocy has the chore #4 next due …2026-01-15

    Examples:
      | schedule                               |
      | every thursday                         |
      | repeating daily, with an interval of 7 |

  Scenario: A chore undone from the history is due on the date that it had been put off to
    When I put off the chore "Mop the floor" until +2d
    And I do the chore "Mop the floor"
    And I undo "chore:1"
    Then it is done
    And Grocy has the chore #1 next due {today+2} 00:00:00

  Scenario: A new chore that was last done months ago counts from then
    Given I have created a chore "Boiler", repeating yearly
    When I do the chore "Boiler" on 2025-08-15
    Then it is refused with DATE_NEEDED, saying "set its start_date to 2025-08-15"
    When the agent calls record_update with {"entity": "chores", "record": "Boiler", "fields": {"start_date": "2025-08-15"}}
    And I do the chore "Boiler" on 2025-08-15
    Then it is done
    And Grocy has the chore #4 next due …2026-08-15
