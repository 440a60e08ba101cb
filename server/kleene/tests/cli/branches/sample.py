"""Loans at a lending library.

if overdue:
    case "fine": pay if asked else wait
"""

import os
import re

SHELF = re.compile(r"^if (\w+):(?: elif .*)?$")
LIMIT = 2 if os.environ.get("TRIAL") else 12


class Desk:
    def lend(self, member, book):
        # if member.staff: return "lent"
        if member.blocked:
            return "refused, if only: for now"
        elif (
            len(member.loans) >= LIMIT  # holds count as loans
            and not member.teacher
        ):
            if book.tag == "#short-loan":
                return "lent"
            return "limit"
        elif (hold := book.next_hold()) and (hold.member != member):
            return "held"
        else:
            if not SHELF.match(book.shelf):
                return "lent"
        return "reference"

    @staticmethod
    async def handle(event):
        match event:
            case {"kind": "return", "days": days} if days > 21:
                return f"{days} {'weeks' if days > 70 else 'days'} if late else not"
            case "renew" | "extend":
                return "renewed"
            case [first, *rest] if first.urgent and any(
                item.urgent for item in rest
            ):
                return "queued"
            case other if other is None:
                return "ignored"
            case _:
                return "unknown"

    class Receipt:
        def footer(self, branch):
            match branch:
                case None:
                    return ""
                case name:
                    return name


def reminders(loans, today):
    def tone(loan):
        return (
            "final"
            if today - loan.due > 30
            else "firm" if loan.reminded else "kind"
        )

    fee = lambda loan: 0 if loan.child else 25
    late = [loan for loan in loans if loan.due < today]
    while late and late[-1].returned:
        late.pop()
    late.sort(key=lambda loan: 0 if loan.reserved else 1)
    return [(tone(loan), fee(loan) if loan.billable else 0) for loan in late if loan.email]


if __name__ == "__main__":
    print(reminders([], 0))
