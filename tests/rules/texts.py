"""Invented rules."""

LEASING = """# 公寓租赁管理办法

第一条 租赁期限三个月以上不满一年的，免租期不得超过七日；租赁期限一年以上不满三年的，免租期不得超过一个月；\
三年以上的，免租期不得超过三个月。

租赁期限不满三个月的，不得约定免租期。

第二条 押金不得高于月租金的百分之一百五十。出租人应当自收回房屋之日起十五日内退还押金。

第三条 承租人不得转租房屋，经出租人书面同意的除外。

第四条 承租人有下列情形之一的，出租人可以解除合同：

（一）拖欠租金累计二个月以上的；

（二）擅自拆改承重墙的。

第五条 除有第四条规定的情形外，出租人不得提前收回房屋。

第六条 承租人不得有下列行为：

（一）在楼道内存放电动自行车；

（二）饲养烈性犬。

第七条 保洁员累计工作已满2年不满8年的，疗养假4天；已满8年的，疗养假9天。

第八条 召开住户会议，应当于会议召开十日前通知全体住户。

第九条 饮用水的留样量不得少于200克，留样时间不得少于48小时。
"""

QUALITY = """# 质量与差旅制度

产品出货前必须通过检验。

| 城市类别 | 住宿费上限（元/晚） |
|---|---|
| 一线城市 | 600 |
| 其他城市 | 400 |
"""

SECURITY = """# Security Policy

Passwords must be at least 12 characters long. Users must not share passwords.

Incidents shall be reported to the security desk within 24 hours of discovery.

Production data may not be copied to personal devices unless the data owner has approved it.

Employees with 5 or more years of service are entitled to 25 days of annual leave.
Employees with less than 5 years of service are entitled to 20 days of annual leave.

Contractors may use the guest network. Screens should be locked when a desk is left.
"""

DOCUMENTS = {"leasing": LEASING, "quality": QUALITY, "security": SECURITY}
