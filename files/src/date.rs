//! Dates, as `__DATE__` and `rcc-ar tv` show them.

/// The Gregorian year, month and day that come `days` after 1 January 1970.
pub fn civil_date(days: u64) -> (u64, &'static str, u64) {
    const DAYS_IN_400_YEARS: u64 = 146_097;
    const MONTHS: [&str; 12] = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
    let (mut year, mut month, mut days) = (1970 + days / DAYS_IN_400_YEARS * 400, 0, days % DAYS_IN_400_YEARS);
    loop {
        let leap = u64::from(year % 4 == 0 && (year % 100 != 0 || year % 400 == 0));
        let length = [31, 28 + leap, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month];
        if days < length {
            return (year, MONTHS[month], days + 1);
        }
        days -= length;
        month = (month + 1) % 12;
        year += u64::from(month == 0);
    }
}
